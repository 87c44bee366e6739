package io.millrace.monitoring;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.millrace.diagnostic.Message;
import io.millrace.monitoring.internal.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Pattern;

/** Answers each request, on any of the server's threads. */
final class Routes implements HttpHandler {
    /** Spelled out and never looked up, since a name that resolves to this machine is just what DNS rebinding has. */
    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private final JobMonitor job;
    private final StateRoute state;
    private final boolean isLoopback;
    private final Pattern ownHost;

    /** @param address as the user gave it, whose name may stand for a loopback address, as a machine's own often does */
    Routes(JobMonitor job, StateRoute state, InetSocketAddress address) {
        this.job = job;
        this.state = state;
        this.isLoopback = address.getAddress().isLoopbackAddress();
        this.ownHost = Pattern.compile(Pattern.quote(address.getHostString()) + "(:\\d+)?", Pattern.CASE_INSENSITIVE);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response;
            try {
                response = answer(exchange);
            } catch (RuntimeException e) {
                response =
                        Response.error(Response.FAULT, "Something unforeseen went wrong: " + e + ". Please report it.");
            }
            response.sendTo(exchange);
        }
    }

    private Response answer(HttpExchange exchange) throws IOException {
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
            case "/state" -> state.answer(exchange.getRequestURI().getRawQuery());
            case "/status.json" -> Response.json(Response.OK, StatusJson.of(job));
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
