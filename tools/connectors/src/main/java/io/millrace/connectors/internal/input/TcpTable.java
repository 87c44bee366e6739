package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.tcp.Line;
import io.millrace.connectors.internal.tcp.PeerListener;
import io.millrace.connectors.internal.tcp.Port;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** Lines that senders write to a port. The first sender of a whole line settles the format and the columns. */
final class TcpTable implements Table {
    private final Input.Listening input;
    private final Port port;

    /** The lines that were read to judge the input by, and are still to be published. */
    private final Deque<Line> early = new ArrayDeque<>();

    /** Those of them that are whole. They are all of one sender. */
    private final List<Line> sample = new ArrayList<>();

    private final TableHints hints;
    private final LineFormat format;

    private TcpTable(Input.Listening input, Port port, ReadSettings settings) throws IOException {
        this.input = input;
        this.port = port;
        while (sample.isEmpty()) {
            if (early.size() >= SAMPLE_RECORDS) {
                throw new LayoutException(
                        "{}",
                        input.name() + " has been sent " + early.size() + " lines, and none is whole."
                                + " End each with a line break, and close its quotes.");
            }
            for (Line line = port.await(silent -> {}); line != null; line = port.nextOfTurn()) {
                keep(line.copy());
            }
        }
        hints = new TableHints(input, settings);
        format = LineFormat.of(input, sample, hints);
    }

    static Table open(Input.Listening input, ReadSettings settings) throws IOException {
        Closeable taken = input.socket();
        try {
            Port port = new Port(input.socket());
            taken = port;
            return new TcpTable(input, port, settings);
        } catch (IOException | RuntimeException e) {
            taken.close();
            throw e;
        }
    }

    private void keep(Line line) {
        early.add(line);
        if (line.fault() == null && LineFormat.canBeJudged(line.text())) {
            sample.add(line);
        }
    }

    @Override
    public Input input() {
        return input;
    }

    @Override
    public List<String> columns() {
        return format.columns();
    }

    @Override
    public List<String> notes() {
        return hints.notes();
    }

    @Override
    public OptionalLong sizeBytes() {
        return OptionalLong.empty();
    }

    @Override
    public Records preview() {
        return new TcpRecords(format, new ArrayDeque<>(sample)::poll);
    }

    @Override
    public TcpRecords read(LongConsumer readBytes, Waiting waiting) {
        return new TcpRecords(format, () -> {
            Line line = early.isEmpty() ? port.await(waiting) : early.remove();
            readBytes.accept(line.length() + 1L);
            return line;
        });
    }

    /** As {@link Port#watch}. */
    void watch(PeerListener listener) throws IOException {
        port.watch(listener);
    }

    @Override
    public void close() {
        try {
            port.close();
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }
}
