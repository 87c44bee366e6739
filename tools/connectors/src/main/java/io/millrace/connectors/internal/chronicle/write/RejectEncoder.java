package io.millrace.connectors.internal.chronicle.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.extension.Reject;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;

/** Encodes an unreadable piece of input. */
final class RejectEncoder implements DocumentEncoder<Reject> {
    private static final ColumnType TEXT = ColumnType.text(ColumnType.MAX_TEXT_BYTES);

    @Override
    public Schema columns() {
        return Schema.builder()
                .column("input", TEXT)
                .int64("line")
                .column("column", TEXT)
                .column("cause", TEXT)
                .column("text", TEXT)
                .build();
    }

    @Override
    public void encode(Reject reject, DocumentBuffer into) {
        put("input", reject.input(), into);
        into.put(DocumentBuffer.field("line")).putLong(reject.line());
        put("column", reject.column(), into);
        put("cause", reject.cause(), into);
        put("text", reject.text(), into);
    }

    private static void put(String column, String value, DocumentBuffer into) {
        byte[] utf8 = value.getBytes(UTF_8);
        into.put(DocumentBuffer.field(column)).putText(utf8, utf8.length);
    }
}
