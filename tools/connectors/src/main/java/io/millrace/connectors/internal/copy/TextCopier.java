package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.layout.types.ValueWidths;
import io.millrace.connectors.internal.parse.AsciiDigits;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Copies text. */
final class TextCopier extends CellCopier {
    private final TextColumn column;
    private final int maxBytes;
    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final ByteBuffer encoded;
    private final CharBuffer decoded;

    TextCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().text(wanted.name());
        maxBytes = column.type().precision();
        encoded = ByteBuffer.allocate(maxBytes);
        decoded = CharBuffer.allocate(maxBytes);
    }

    @Override
    @Nullable
    Message copy(Records record, int from, int to, RowBuilder row) {
        int length = to - from;
        if (length > maxBytes) {
            return length > ColumnType.MAX_TEXT_BYTES
                    ? cause(record, "is longer than the limit of {} bytes", ColumnType.MAX_TEXT_BYTES)
                    : misfit(record, ValueWidths.text(length));
        }
        try {
            row.set(column, record.bytes(), from, length);
            return null;
        } catch (IllegalArgumentException notText) {
            return cause(record, "is not valid UTF-8, or holds a NUL. Convert the input to UTF-8");
        }
    }

    @Override
    boolean parse(byte[] bytes, int from, int to, long[] words, int row) {
        return to - from <= maxBytes && (AsciiDigits.isAscii(bytes, from, to) || isText(bytes, from, to));
    }

    /** Whether some bytes are UTF-8 with no NUL. */
    private boolean isText(byte[] bytes, int from, int to) {
        if (decoder.reset()
                .decode(encoded.clear().put(bytes, from, to - from).flip(), decoded.clear(), true)
                .isError()) {
            return false;
        }
        for (int at = from; at < to; at++) {
            if (bytes[at] == 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    int parseSimple(BlockColumn into, int from, int count) {
        byte[] bytes = into.bytes;
        int[] starts = into.starts;
        int[] ends = into.ends;
        int row = from;
        while (!takesMarkers
                && row < count
                && starts[row] < ends[row]
                && ends[row] - starts[row] <= maxBytes
                && AsciiDigits.isAscii(bytes, starts[row], ends[row])) {
            row++;
        }
        return row;
    }
}
