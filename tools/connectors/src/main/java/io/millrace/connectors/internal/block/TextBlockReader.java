package io.millrace.connectors.internal.block;

import io.millrace.connectors.internal.copy.RowBlock;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Reads chunks ahead of a cursor over text, and has them parsed. The cursor itself reads the records that span two chunks. */
final class TextBlockReader implements BlockReader {
    /** A text that is shorter than this needs no threads, and one that waits after its first turn needs no memory. */
    private static final int RECORDS_BEFORE_CHUNKS = 2048;

    private final Records cursor;
    private final Divisible text;
    private final RowCopier copier;
    private final ParserPool pool;
    private final Deque<TextChunk> chunks = new ArrayDeque<>();
    private final Deque<TextChunk> spare = new ArrayDeque<>();
    private @Nullable ReadAhead stream;
    private int reserved;
    private int asked;

    /** Into the first chunk. */
    private int index;

    TextBlockReader(Records cursor, Divisible text, RowCopier copier, ParserPool pool) {
        this.cursor = cursor;
        this.text = text;
        this.copier = copier;
        this.pool = pool;
    }

    @Override
    public @Nullable RowBlock ahead() {
        long end = text.endOffset();
        if (end < 0 || (stream == null && asked++ < RECORDS_BEFORE_CHUNKS)) {
            return null;
        }
        while (!chunks.isEmpty() && chunks.element().offset + chunks.element().size <= end) {
            chunks.element().awaitParsed();
            spare.add(chunks.remove());
            index = 0;
        }
        readAhead();
        TextChunk first = chunks.peek();
        if (first == null || first.offset > end) {
            return null;
        }
        await(first);
        while (index < first.count() && first.border(index) < end) {
            index++;
        }
        if (index == first.count() || first.border(index) != end) {
            return null;
        }
        if (first.parser.isBehind()) {
            first.parser.catchUp();
            first.parser.parse(first);
        }
        first.baseLine = text.endLine() - first.borderLine(index);
        return first.parser.rows();
    }

    private void readAhead() {
        if (stream == null) {
            stream = text.divert(in -> new ReadAhead(in, text.readOffset()));
        }
        while (stream.hasMore() && (!spare.isEmpty() || addSpare())) {
            if (stream.fill(spare.element())) {
                chunks.add(spare.remove());
                chunks.getLast().start(pool);
            }
        }
    }

    private boolean addSpare() {
        if (reserved == ParserPool.CHUNKS_FOR_AN_INPUT || !pool.reserveChunk()) {
            return false;
        }
        reserved++;
        return spare.add(new TextChunk(cursor, text.newPiece(), copier));
    }

    /** Parses later chunks while another thread has this one. */
    private void await(TextChunk first) {
        if (!first.isParsed()) {
            for (TextChunk chunk : chunks) {
                if (!first.isParsed()) {
                    chunk.help();
                }
            }
        }
        first.awaitParsed();
    }

    @Override
    public CellBlock cells() {
        return chunks.element();
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public void skip(int records) throws IOException {
        TextChunk first = chunks.element();
        index += records;
        text.skipTo(first.border(index), first.baseLine + first.borderLine(index));
    }

    @Override
    public void close() {
        pool.releaseChunks(reserved);
    }
}
