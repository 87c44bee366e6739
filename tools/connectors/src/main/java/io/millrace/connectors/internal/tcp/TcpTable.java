package io.millrace.connectors.internal.tcp;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.internal.text.LineFormat;
import io.millrace.diagnostic.Message;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Lines that senders write to a port. The first sender of a whole line settles the format and the columns. */
public final class TcpTable implements InputTable, MultiLaneInput {
    final LinePort port;

    private final ListeningPort input;

    /** The lines that were read to judge the input by, and are still to be published. */
    private final Deque<SenderLine> early = new ArrayDeque<>();

    /** Those of them that are whole. They are all of one sender. */
    private final List<SenderLine> sample = new ArrayList<>();

    private final AtomicLong readBytes = new AtomicLong();
    private final ColumnHints hints;
    private final LineFormat format;

    private TcpTable(ListeningPort input, LinePort port, ReadSettings settings) throws IOException {
        this.input = input;
        this.port = port;
        while (sample.isEmpty()) {
            if (early.size() >= SAMPLE_RECORDS) {
                throw new LayoutException(
                        "{} has been sent {} lines, and none is whole. End each with a line break, and close its quotes.",
                        input.name(),
                        early.size());
            }
            for (SenderLine line = port.await(silent -> {}); line != null; line = port.nextOfTurn()) {
                keep(line.copy());
            }
        }
        hints = new ColumnHints(input, settings);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (SenderLine line : sample) {
            bytes.write(line.bytes(), line.from(), line.length());
            bytes.write('\n');
        }
        format = LineFormat.of(bytes.toByteArray(), hints);
        if (format.columns().isEmpty()) {
            throw new LayoutException(
                    "The first lines sent to {} show no columns. Begin with a header or a row.", input.name());
        }
    }

    public static InputTable open(ListeningPort input, ReadSettings settings) throws IOException {
        Closeable taken = input.socket();
        try {
            LinePort port = new LinePort(input.socket());
            taken = port;
            return new TcpTable(input, port, settings);
        } catch (IOException | RuntimeException e) {
            taken.close();
            throw e;
        }
    }

    private void keep(SenderLine line) {
        early.add(line);
        if (line.fault() == null && LineFormat.canBeJudged(line.text())) {
            sample.add(line);
        }
    }

    @Override
    public InputSource input() {
        return input;
    }

    @Override
    public List<String> columns() {
        return format.columns();
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    @Override
    public AtomicLong readBytes() {
        return readBytes;
    }

    @Override
    public Records preview() {
        return new TcpRecords(format, new ArrayDeque<>(sample)::poll);
    }

    @Override
    public TcpRecords read(Waiting waiting) {
        return new TcpRecords(format, () -> {
            SenderLine line = early.isEmpty() ? port.await(waiting) : early.remove();
            readBytes.addAndGet(line.length() + 1L);
            return line;
        });
    }

    @Override
    public Feed openLanes(Engine engine, Source source, PreparedInput prepared) {
        return new PortFeed(engine, source, this, prepared);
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
