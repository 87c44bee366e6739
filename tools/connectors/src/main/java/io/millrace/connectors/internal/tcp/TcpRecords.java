package io.millrace.connectors.internal.tcp;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.text.LineCutter;
import io.millrace.connectors.internal.text.LineFormat;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The lines of all senders to a port as one run of records, each with its cells in the order of the port's columns. */
final class TcpRecords implements Records {
    private final LineFormat format;
    private final IOSupplier<@Nullable SenderLine> lines;
    private final LineCutter cutter;

    /** An entry goes when its connection has. */
    private final Map<Peer, SenderColumns> senders = new WeakHashMap<>();

    private final Function<Peer, SenderColumns> newSender;

    private SenderColumns sender;
    private @Nullable SenderLine line;
    private @Nullable String fault;
    private boolean ordersDiffer;

    /** @param lines gives the next line that is not blank, or null if there is none */
    TcpRecords(LineFormat format, IOSupplier<@Nullable SenderLine> lines) {
        this.format = format;
        this.lines = lines;
        cutter = new LineCutter(format);
        newSender = peer -> new SenderColumns(format.columns());
        sender = new SenderColumns(format.columns());
    }

    /** Says that an earlier run had the columns in another order, so a sender with no header could mean either. */
    void requireHeaders() {
        ordersDiffer = true;
    }

    @Override
    public boolean next() throws IOException {
        if (cutter.cutAgain()) {
            fault = cutter.fault();
            return true;
        }
        for (SenderLine next = lines.get(); next != null; next = lines.get()) {
            line = next;
            if (take(next)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the line is a record, readable or not. */
    private boolean take(SenderLine next) {
        fault = next.fault();
        if (fault != null) {
            return true;
        }
        if (!cutter.cut(next.bytes(), next.from(), next.length())) {
            return false;
        }
        fault = cutter.fault();
        if (format.isJson()) {
            return true;
        }
        sender = senders.computeIfAbsent(next.peer(), newSender);
        if ((fault != null || !sender.isKnown() || !hasNumber(cutter.cells())) && takeHeader(next)) {
            return false;
        }
        int cells = cutter.cells().cells();
        if (sender.refusal() != null) {
            fault = sender.refusal();
        } else if (fault == null && cells != sender.width()) {
            fault = "has " + cells + (cells == 1 ? " field" : " fields") + " instead of " + sender.width();
        }
        return true;
    }

    /** Tells nearly every row from a header, at the cost of a byte or two. */
    private static boolean hasNumber(Records record) {
        byte[] bytes = record.bytes();
        for (int cell = 0; cell < record.cells(); cell++) {
            int from = record.start(cell);
            int to = record.end(cell);
            if (from < to
                    && isDigit(bytes[to - 1])
                    && (isDigit(bytes[from]) || bytes[from] == '-' || bytes[from] == '.')) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the line is a header that the sender's next rows follow. */
    private boolean takeHeader(SenderLine next) {
        Records record = cutter.cells();
        List<String> names = fault != null
                ? List.of()
                : IntStream.range(0, record.cells()).mapToObj(record::cell).toList();
        if (!format.hints().leading().isEmpty()) {
            SenderColumns claimed = new SenderColumns(format.columns());
            if (claimed.adopt(names) && !claimed.isInPortOrder()) {
                sender.refuse(format.hints()
                        .spell(Message.of(
                                "is under a header, on line {}, in another order than {}. Send the order of {}, or leave that option out",
                                next.number(),
                                ReadOption.COLUMNS,
                                ReadOption.COLUMNS)));
            }
            sender.know();
            return false;
        }
        if (sender.adopt(names)) {
            ordersDiffer |= !sender.isInPortOrder();
            return true;
        }
        sender.consider(next, ordersDiffer);
        return false;
    }

    /** Who sent the record in hand. */
    Peer peer() {
        return inHand().peer();
    }

    private SenderLine inHand() {
        return requireNonNull(line, "There is no record yet.");
    }

    @Override
    public String origin(String input) {
        return input + " from " + peer().name;
    }

    @Override
    public byte[] bytes() {
        return cutter.cells().bytes();
    }

    @Override
    public int cells() {
        return fault == null ? format.columns().size() : 0;
    }

    @Override
    public int start(int cell) {
        return cutter.cells().start(sender.cell(cell));
    }

    @Override
    public int end(int cell) {
        return cutter.cells().end(sender.cell(cell));
    }

    @Override
    public @Nullable String fault() {
        return fault;
    }

    @Override
    public long line() {
        return inHand().number();
    }

    @Override
    public String text() {
        return inHand().text();
    }
}
