package io.millrace.internal.row;

import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Row;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The getters that every view of a row derives from its other getters. */
public abstract class AbstractRowView implements Row {
    private byte[] text = {};

    @Override
    public final @Nullable BigDecimal get(DecimalColumn column) {
        return isNull(column) ? null : get(column, new Decimal()).toBigDecimal();
    }

    @Override
    public final @Nullable String get(TextColumn column) {
        byte[] room = roomFor(column);
        return isNull(column) ? null : new String(room, 0, get(column, room, 0), StandardCharsets.UTF_8);
    }

    @Override
    public final boolean textEquals(TextColumn column, CharSequence other) {
        byte[] room = roomFor(column);
        return !isNull(column) && Utf8.equals(room, get(column, room, 0), other);
    }

    private byte[] roomFor(TextColumn column) {
        if (text.length < column.type().precision()) {
            text = new byte[column.type().precision()];
        }
        return text;
    }
}
