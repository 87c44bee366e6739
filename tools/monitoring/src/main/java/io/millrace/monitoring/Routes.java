package io.millrace.monitoring;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
        Optional<Response> refusal = refusal(exchange);
        String page = refusal.isEmpty() ? first(parameters, "page") : null;
        try (exchange) {
            boolean isLast = page != null && pages.hold(page);
            refusal.orElseGet(() -> answer(exchange.getRequestURI().getPath(), parameters, isLast))
                    .sendTo(exchange);
            if (page != null && isLast) {
                // The server may stop as soon as it is told, so the answer must have left.
                exchange.close();
                pages.told(page);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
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

    private Optional<Response> refusal(HttpExchange exchange) {
        String host = exchange.getRequestHeaders().getFirst("Host");
        if (isLoopback
                && host != null
                && !LOOPBACK_HOST.matcher(host).matches()
                && !ownHost.matcher(host).matches()) {
            Message advice = Message.of(
                    "This server answers only to localhost and loopback addresses."
                            + " To reach it by another name, give {} that name, as in NAME:PORT.",
                    HttpAddress.SETTING);
            return Optional.of(Response.error(HTTP_FORBIDDEN, job.spell(advice)));
        }
        return List.of("GET", "HEAD").contains(exchange.getRequestMethod())
                ? Optional.empty()
                : Optional.of(Response.error(HTTP_BAD_METHOD, "This server is read-only. Use GET or HEAD."));
    }

    private Response answer(String path, Map<String, List<String>> parameters, boolean isLast) {
        try {
            return switch (path) {
                case "/health" -> new StatusJson(job).health();
                case "/metrics" -> PrometheusText.of(job.snapshot());
                case "/state" -> state.answer(parameters);
                case "/status.json" -> new StatusJson(job).all(first(parameters, "symbol"), isLast);
                case "/symbols.json" -> StatusJson.symbols(job, Objects.toString(first(parameters, "search"), ""));
                default -> PageFiles.at(path);
            };
        } catch (IOException | RuntimeException e) {
            return Response.error(HTTP_INTERNAL_ERROR, "Something unforeseen went wrong: " + e + ". Please report it.");
        }
    }
}
