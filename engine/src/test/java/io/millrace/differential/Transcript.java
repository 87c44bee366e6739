package io.millrace.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Flow;
import io.millrace.Source;
import io.millrace.Stats;
import io.millrace.row.Column;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** All that a job's sinks were given, in one order, so that the order between sinks counts too. */
final class Transcript {
    private static final int DIGEST_BYTES = 8;

    private final List<String> sinks = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();

    /** Sends a flow here, as lines of the sink's name and each row's kind, time and values. */
    void addSink(String name, Flow flow) {
        sinks.add(name);
        flow.to(name, row -> {
            StringBuilder line = new StringBuilder(name);
            line.append(' ').append(row.kind()).append(" @").append(row.time());
            for (Column column : row.schema().columns()) {
                line.append(' ').append(Cells.format(row, column));
            }
            add(line.toString());
        });
    }

    void addRejectSink(String name, List<Source> sources) {
        sinks.add(name);
        sources.get(0)
                .rejectsTo(
                        name,
                        reject -> add(name + " " + reject.input() + ":" + reject.line() + " " + reject.column() + " "
                                + reject.cause() + " " + reject.text()),
                        sources.toArray(Source[]::new));
    }

    void addStats(Stats stats) {
        StringBuilder line = new StringBuilder("stats rows=" + stats.rows() + " rejected=" + stats.rejected()
                + " filtered=" + stats.filtered() + " late=" + stats.late() + " partlyLate=" + stats.partlyLate());
        sinks.forEach(sink -> line.append(' ').append(sink).append('=').append(stats.results(sink)));
        add(line.toString());
    }

    synchronized void add(String line) {
        lines.add(line);
    }

    synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    /** The number of lines, and the start of their SHA-256. */
    synchronized String digest() {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            lines.forEach(line -> sha.update((line + "\n").getBytes(UTF_8)));
            return lines.size() + " " + HexFormat.of().formatHex(sha.digest(), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
