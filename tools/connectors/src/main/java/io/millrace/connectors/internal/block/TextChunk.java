package io.millrace.connectors.internal.block;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.BlockParser;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.records.CutLines;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.row.ColumnType;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some bytes of a text, cut into records from their first line break to their last, and parsed. It is reused. */
final class TextChunk implements CellBlock {
    /** A multiple of eight, as the cutter of CSV needs. */
    static final int BYTES = 256 * 1024;

    final byte[] text = new byte[BYTES];
    final BlockParser parser;

    /** Where it lies in the whole text. */
    long offset;

    int size;

    private final Records cursor;
    private final Divisible.Piece piece;
    private final UnaryOperator<Records> completer;
    private final int width;
    private final int[] kept;
    private final CutLines lines;
    private final View view = new View();
    private FutureTask<Void> task = new FutureTask<>(() -> null);

    /** The text, followed by the cells that are not in it as they are. It is empty while there are none. */
    private final MutableBytes extended = new MutableBytes();

    /** The number in the whole text of line 0. */
    long baseLine;

    TextChunk(Records cursor, Divisible.Piece piece, RowCopier copier) {
        this.cursor = cursor;
        this.piece = piece;
        InputTable table = copier.table();
        parser = copier.newBlockParser();
        completer = table.newCompleter();
        width = table.width();
        int columns = table.columns().size();
        kept = (copier.looksAtRows() ? IntStream.range(0, columns) : parser.cells()).toArray();
        lines = new CutLines(columns);
    }

    /** Has the bytes that it has just been given parsed. */
    void start(ParserPool pool) {
        int from = 0;
        while (from < size && !isLineBreak(text[from])) {
            from++;
        }
        int to = size;
        while (to > from && !isLineBreak(text[to - 1])) {
            to--;
        }
        lines.count = 0;
        lines.borders[0] = from;
        if (from < to) {
            piece.restart(text, from, to);
            parser.catchUp();
            task = new FutureTask<>(this::cutAndParse, null);
            pool.offer(task);
        }
    }

    /** Parses it on this thread, unless another has begun to. */
    void help() {
        task.run();
    }

    boolean isParsed() {
        return task.isDone();
    }

    void awaitParsed() {
        try {
            task.run();
            task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException("Reading was interrupted.");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }

    private void cutAndParse() {
        extended.keep(0);
        if (completer.equals(UnaryOperator.identity())) {
            piece.cutSimple(lines, this::record);
        }
        try {
            while (lines.hasRoom() && piece.next()) {
                addRecord();
            }
        } catch (IOException e) {
            // It may have started within quotes. If the fault is real, the cursor meets it too.
        }
        parser.parse(this);
    }

    @SuppressWarnings("ReferenceEquality") // Cells that lie in the text itself need no copy.
    private void addRecord() {
        int record = lines.count++;
        lines.starts[record] = piece.startIndex();
        lines.borders[record + 1] = piece.endIndex();
        lines.borderLines[record + 1] = (int) piece.endLine();
        lines.odd[record] = !piece.isPlain() || piece.cells() != width;
        Records cells = lines.odd[record] ? null : completer.apply(piece);
        if (cells != null && cells.bytes() == text) {
            for (int cell : kept) {
                lines.ranges[place(record, cell)] = cells.start(cell);
                lines.ranges[place(record, cell) + 1] = cells.end(cell);
            }
        } else {
            copyCells(cells, record);
        }
    }

    /** An odd record is given empty cells. */
    private void copyCells(@Nullable Records cells, int record) {
        if (cells != null && extended.size() == 0) {
            extended.add(text, 0, size);
        }
        for (int cell : kept) {
            lines.ranges[place(record, cell)] = extended.size();
            lines.ranges[place(record, cell) + 1] = (cells == null ? extended : extended.add(cells, cell)).size();
        }
    }

    private int place(int record, int cell) {
        return record * lines.stride + 2 * cell;
    }

    /** The offset in the whole text at which the record before this one ends. The index may be {@link #count}. */
    long border(int record) {
        return offset + lines.borders[record];
    }

    /** The line of that border, counted from the chunk's first line break. */
    int borderLine(int record) {
        return lines.borderLines[record];
    }

    private byte[] cellBytes() {
        return extended.size() == 0 ? text : extended.bytes();
    }

    @Override
    public int count() {
        return lines.count;
    }

    @Override
    public boolean isOdd(int record) {
        return lines.odd[record];
    }

    @Override
    public @Nullable ColumnType valueType(int cell) {
        return null;
    }

    @Override
    public byte[] texts(int cell, int[] from, int[] to) {
        int[] ranges = lines.ranges;
        for (int record = 0, at = 2 * cell; record < lines.count; record++, at += lines.stride) {
            from[record] = ranges[at];
            to[record] = ranges[at + 1];
        }
        return cellBytes();
    }

    @Override
    public boolean values(int cell, long[] into) {
        return false;
    }

    @Override
    public Records record(int record) {
        view.record = record;
        return view;
    }

    private final class View implements Records {
        int record;

        @Override
        public boolean next() {
            return false;
        }

        @Override
        public byte[] bytes() {
            return cellBytes();
        }

        @Override
        public int cells() {
            return width;
        }

        @Override
        public int start(int cell) {
            return lines.ranges[place(record, cell)];
        }

        @Override
        public int end(int cell) {
            return lines.ranges[place(record, cell) + 1];
        }

        @Override
        public @Nullable String fault() {
            return null;
        }

        @Override
        public long line() {
            return baseLine + lines.borderLines[record + 1];
        }

        @Override
        public String member() {
            return cursor.member();
        }

        @Override
        public String text() {
            return new String(text, lines.starts[record], lines.borders[record + 1] - lines.starts[record], UTF_8);
        }
    }
}
