package io.millrace.monitoring;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.millrace.monitoring.internal.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What a route answers. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Response(int status, String contentType, byte[] body) {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:";

    static Response json(int status, Json body) {
        return new Response(status, "application/json", body.utf8());
    }

    static Response error(int status, @Nullable String message) {
        return json(status, new Json().with("error", message));
    }

    void sendTo(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", contentType);
        headers.set("Content-Security-Policy", POLICY);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Cache-Control", "no-store");
        headers.set("Allow", "GET, HEAD");
        if (exchange.getRequestMethod().equals("HEAD")) {
            headers.set("Content-Length", Integer.toString(body.length));
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
