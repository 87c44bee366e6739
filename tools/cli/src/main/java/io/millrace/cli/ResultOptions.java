package io.millrace.cli;

import io.millrace.connectors.RowOutput;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.sink.OutputNames;
import io.millrace.connectors.spelling.Format;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a query's results go, and in what format. */
final class ResultOptions {
    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write the results here, or to kafka://HOST:PORT/TOPIC, and not to stdout.")
    private @Nullable String out;

    @Option(
            names = "--format",
            paramLabel = "csv|jsonl|table",
            description = "Default: JSON Lines for Kafka or a .jsonl file, a table on a terminal, else CSV.")
    private @Nullable Format format;

    boolean hasFormat() {
        return format != null;
    }

    Optional<String> out() {
        return Optional.ofNullable(out);
    }

    /** The format that was asked for, in words, by naming a topic or by a file's name. */
    private @Nullable Format asked() {
        if (format != null || out == null) {
            return format;
        }
        return KafkaTopic.isAddress(out)
                ? Format.JSONL
                : OutputNames.formatOf(out).orElse(null);
    }

    Format format() {
        return Objects.requireNonNullElse(asked(), Format.CSV);
    }

    /** @param delivery says how the results are to reach a topic, if they go to one */
    void addTo(
            Outputs outputs,
            String sink,
            Scope scope,
            KafkaOptions kafka,
            BiFunction<String, Map<String, String>, RowOutput> delivery) {
        outputs.ask(sink, asked());
        if (out == null || !KafkaTopic.isAddress(out)) {
            String query = scope.equals(Scope.JOB) ? "" : "--query " + scope.name() + " ";
            // A replay would go by the file's name.
            boolean belied = out != null
                    && OutputNames.formatOf(out)
                            .filter(named -> named != format())
                            .isPresent();
            String spelled = belied ? "--format " + format().name().toLowerCase(Locale.ROOT) + " " : "";
            outputs.add(sink, out == null ? Outputs.STDOUT : file(out), query + spelled + "--out");
        } else if (format == Format.TABLE) {
            throw CommandException.usage("A table cannot be written to Kafka. Give --format jsonl or csv.");
        } else {
            outputs.add(sink, kafka.output(out, delivery));
        }
    }

    private static Path file(String name) {
        if (name.endsWith("/")) {
            throw CommandException.usage(
                    "--out " + name + " names a directory. Name a file, as in " + name + "results.csv.");
        }
        return PathNames.of("--out", name);
    }
}
