package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.records.CopiedCells;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A file whose neighbouring records of equal time are given in the order of a sequence number. */
public final class SequencedTable extends ForwardingTable {
    /** So many records of one time are held on the heap at most. */
    static final int MOST_HELD = 100_000;

    private static final Comparator<Held> BY_NUMBER = (one, other) -> SequenceFinder.compare(one.number, other.number);

    private final Layout layout;
    private final int cell;

    public SequencedTable(InputTable table, Layout layout, int cell) {
        super(table);
        this.layout = layout;
        this.cell = cell;
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        return new Sorted(table.read(waiting));
    }

    /** A copy of a record. It is used again for a later one. */
    private static final class Held {
        final CopiedCells cells = new CopiedCells();
        final MutableBytes number = new MutableBytes();
        final MutableBytes text = new MutableBytes();
        int count;
        long line;
        String member = "";

        @Nullable
        String fault;
    }

    /**
     * Reads one run of equal times ahead. Until its last record is given, the fingerprint is that of the input before the run, so a restart
     * reads the run again and passes over as many of its records as were journaled.
     */
    private final class Sorted implements Records {
        private final Records source;
        private final UnaryOperator<Records> completer = layout.table().newCompleter();
        private final List<Held> run = new ArrayList<>();
        private final List<Held> spare = new ArrayList<>();
        private final Fingerprint beforeRun = new Fingerprint();
        private final Fingerprint afterRun = new Fingerprint();
        private Held inHand = new Held();
        private int given;
        private boolean begun;

        /** Whether the source has a record in hand that belongs to the next run. */
        private boolean ahead;

        private long timeAhead;

        Sorted(Records source) {
            this.source = source;
        }

        @Override
        public boolean next() throws IOException {
            if (!begun) {
                begun = true;
                advance();
            }
            if (given == run.size()) {
                if (!ahead) {
                    return false;
                }
                readRun();
            }
            inHand = run.get(given++);
            return true;
        }

        private void advance() throws IOException {
            ahead = source.next();
            Records record = ahead ? completer.apply(source) : source;
            timeAhead = ahead && layout.fault(record) == null ? layout.time(record) : UNREADABLE;
        }

        /** A record with no readable time stays in the run around it, so that it does not cut that in two. */
        private void readRun() throws IOException {
            while (!run.isEmpty()) {
                spare.add(run.remove(run.size() - 1));
            }
            given = 0;
            beforeRun.set(afterRun);
            long time = timeAhead;
            do {
                if (run.size() == MOST_HELD) {
                    throw new IOException(String.format(
                            Locale.ROOT,
                            "more than the limit of %,d rows have the time of line %d, and cannot be put in sequence. Sort the file, oldest first",
                            MOST_HELD,
                            run.get(0).line));
                }
                run.add(hold());
                afterRun.set(source.fingerprint());
                advance();
            } while (ahead
                    && time != UNREADABLE
                    && (timeAhead == time || (timeAhead == UNREADABLE && run.size() < MOST_HELD)));
            if (run.size() > 1) {
                run.sort(BY_NUMBER);
            }
        }

        private Held hold() {
            Held held = spare.isEmpty() ? new Held() : spare.remove(spare.size() - 1);
            held.fault = source.fault();
            held.count = source.cells();
            held.line = source.line();
            held.member = source.member();
            source.copyText(held.text.keep(0));
            held.cells.copy(source, layout.fault(source) == null ? held.count : 0);
            held.number.keep(0);
            if (timeAhead != UNREADABLE) {
                SequenceFinder.read(source, cell, held.number);
            }
            return held;
        }

        @Override
        public byte[] bytes() {
            return inHand.cells.bytes();
        }

        @Override
        public int cells() {
            return inHand.count;
        }

        @Override
        public int start(int at) {
            return inHand.cells.start(at);
        }

        @Override
        public int end(int at) {
            return inHand.cells.end(at);
        }

        @Override
        public boolean isEmptyText(int at) {
            return inHand.cells.isEmptyText(at);
        }

        @Override
        public @Nullable String fault() {
            return inHand.fault;
        }

        @Override
        public long line() {
            return inHand.line;
        }

        @Override
        public String member() {
            return inHand.member;
        }

        @Override
        public String text() {
            return inHand.text.toString();
        }

        @Override
        public Fingerprint fingerprint() {
            return given == run.size() && given > 0 ? afterRun : beforeRun;
        }

        @Override
        public void giveBack() {
            given--;
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
