package io.millrace.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Prometheus metrics, each as its name and its type. */
final class MetricNames {
    /** How the names begin that only a standby has. */
    static final String OF_STANDBY = "millrace_standby_";

    /** How the names begin that only a job with parameters has. */
    static final String OF_PARAMETERS = "millrace_parameter";

    private MetricNames() {}

    static List<String> served(String body, String prefix) {
        return found("(?m)^# TYPE (" + prefix + "\\w*) (\\w+)", body);
    }

    static List<String> inManual(String prefix) {
        try {
            Path page = Path.of(System.getProperty("millrace.root"), "docs/reference/metrics.md");
            return found("(?m)^\\| `(" + prefix + "\\w*)` \\| (\\w+)", Files.readString(page));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> found(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(name -> name.group(1) + " " + name.group(2))
                .toList();
    }
}
