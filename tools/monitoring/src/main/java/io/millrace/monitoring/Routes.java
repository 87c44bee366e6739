package io.millrace.monitoring;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.millrace.diagnostic.Message;
import io.millrace.monitoring.internal.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers each request, on any of the server's threads. */
final class Routes implements HttpHandler {
    /** Spelled out and never looked up, since a name that resolves to this machine is just what DNS rebinding has. */
    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private final JobMonitor job;
    private final StateRoute state;
    private final OpenPages pages;
    private final boolean isLoopback;
    private final Pattern ownHost;

    /** @param address as the user gave it, whose name may stand for a loopback address, as a machine's own often does */
    Routes(JobMonitor job, StateRoute state, OpenPages pages, InetSocketAddress address) {
        this.job = job;
        this.state = state;
        this.pages = pages;
        this.isLoopback = address.getAddress().isLoopbackAddress();
        this.ownHost = Pattern.compile(Pattern.quote(address.getHostString()) + "(:\\d+)?", Pattern.CASE_INSENSITIVE);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Map<String, List<String>> parameters =
                parameters(exchange.getRequestURI().getRawQuery());
        String page = first(parameters, "page");
        boolean isLast = false;
        try (exchange) {
            isLast = page != null && pages.hold(page);
            Response response;
            try {
                response = answer(exchange, parameters);
            } catch (RuntimeException e) {
                response =
                        Response.error(Response.FAULT, "Something unforeseen went wrong: " + e + ". Please report it.");
            }
            response.sendTo(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (page != null && isLast) {
                pages.told(page);
            }
        }
    }

    /** The server has refused a query with a broken escape before this. */
    private static Map<String, List<String>> parameters(@Nullable String rawQuery) {
        return Stream.ofNullable(rawQuery)
                .flatMap(query -> Arrays.stream(query.split("&", -1)))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.groupingBy(
                        pair -> pair[0],
                        Collectors.mapping(
                                pair -> pair.length == 1 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8),
                                Collectors.toList())));
    }

    private static @Nullable String first(Map<String, List<String>> parameters, String name) {
        return parameters.containsKey(name) ? parameters.get(name).get(0) : null;
    }

    private Response answer(HttpExchange exchange, Map<String, List<String>> parameters) throws IOException {
        String host = exchange.getRequestHeaders().getFirst("Host");
        if (isLoopback
                && host != null
                && !LOOPBACK_HOST.matcher(host).matches()
                && !ownHost.matcher(host).matches()) {
            return Response.error(
                    Response.FORBIDDEN,
                    job.spell(Message.of(
                            "This server answers only to localhost and loopback addresses."
                                    + " To reach it by another name, give {} that name, as in NAME:PORT.",
                            HttpAddress.SETTING)));
        }
        if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return Response.error(Response.METHOD_NOT_ALLOWED, "This server is read-only. Use GET or HEAD.");
        }
        String path = exchange.getRequestURI().getPath();
        return switch (path) {
            case "/health" -> answerHealth(job.health());
            case "/metrics" -> PrometheusText.of(job.look());
            case "/state" -> state.answer(parameters);
            case "/status.json" -> Response.json(Response.OK, StatusJson.of(job, first(parameters, "symbol")));
            case "/symbols.json" ->
                Response.json(Response.OK, StatusJson.symbols(job, Objects.toString(first(parameters, "search"), "")));
            default ->
                PageFiles.at(path)
                        .orElseGet(() -> Response.error(
                                Response.NOT_FOUND,
                                "There is no such route. The routes are /, /metrics, /health and /state."));
        };
    }

    private static Response answerHealth(Health health) {
        return Response.json(
                health.phase().isHealthy() ? Response.OK : Response.UNAVAILABLE,
                new Json().with("state", health.phase().toString()).with("failure", health.failure()));
    }
}
