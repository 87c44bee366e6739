package io.millrace.monitoring;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The status page's files, which all come from the class path, so that the page needs no network. */
final class PageFiles {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Pattern OWN = Pattern.compile("/[a-z]+\\.(js|css)");

    private PageFiles() {}

    static Response at(String path) throws IOException {
        String resource = resourceOf(path);
        try (InputStream in = resource == null ? null : PageFiles.class.getResourceAsStream(resource)) {
            return in == null
                    ? Response.error(
                            HTTP_NOT_FOUND, "There is no such route. The routes are /, /metrics, /health and /state.")
                    : new Response(HTTP_OK, typeOf(path), in.readAllBytes());
        }
    }

    private static @Nullable String resourceOf(String path) {
        return switch (path) {
            case "/" -> "index.html";
            case "/uPlot.iife.min.js", "/uPlot.min.css" -> UPLOT + path.substring(1);
            default -> OWN.matcher(path).matches() ? path.substring(1) : null;
        };
    }

    private static String typeOf(String path) {
        return (path.endsWith(".js") ? "text/javascript" : path.endsWith(".css") ? "text/css" : "text/html")
                + "; charset=utf-8";
    }
}
