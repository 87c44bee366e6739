package io.millrace.internal.row;

import io.millrace.internal.number.FloatingDigits;
import io.millrace.internal.number.Operands;
import io.millrace.internal.number.WideInt;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import org.jspecify.annotations.Nullable;

/** Converts between a {@link Decimal} and the words that a column of any decimal type has for it. */
public final class DecimalWords {
    private DecimalWords() {}

    public static Decimal read(ColumnType type, long high, long low, Decimal into) {
        if (!type.isFloating()) {
            return into.set(high, low, type.scale());
        }
        WideInt digits = Operands.ofThisThread().left();
        int scale = FloatingDigits.unpack(high, low, digits);
        return into.set(digits.high(), digits.low(), scale);
    }

    /** The words of a decfloat, in scratch of this thread's; or null if the number has too many digits. */
    public static @Nullable WideInt floating(Decimal number) {
        Operands operands = Operands.ofThisThread();
        operands.left().set(number.high(), number.low());
        return FloatingDigits.pack(operands, number.scale()) ? operands.left() : null;
    }
}
