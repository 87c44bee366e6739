package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.RowBuilder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies exact decimals. */
final class DecimalCopier extends NumberCopier {
    private static final ColumnType[] OF_SCALE = IntStream.rangeClosed(0, ColumnType.MAX_DIGITS)
            .mapToObj(scale -> ColumnType.decimal(ColumnType.MAX_DIGITS, scale))
            .toArray(ColumnType[]::new);

    private final DecimalColumn column;
    private final Decimal wide = new Decimal();
    private final int narrowPrecision;
    private final int scale;
    private final boolean isFloating;

    DecimalCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().decimal(wanted.name());
        narrowPrecision = Math.min(column.type().precision(), ColumnType.MAX_NARROW_DIGITS);
        scale = column.type().scale();
        isFloating = column.type().isFloating();
    }

    @Override
    @Nullable
    Message store(Records record, RowBuilder row) {
        if (isFloating) {
            return copyFloating(record, row);
        }
        long unscaled = parser.unscaled(narrowPrecision, scale);
        if (unscaled == DecimalParser.DOES_NOT_FIT) {
            return copyWide(record, row);
        }
        row.set(column, unscaled);
        return null;
    }

    private @Nullable Message copyFloating(Records record, RowBuilder row) {
        int decimals = parser.decimals();
        if (parser.integerDigits() + decimals > column.type().precision() || !parser.fit(OF_SCALE[decimals], wide)) {
            return cause(
                    record,
                    "needs more than the {} digits that a decfloat can have",
                    column.type().precision());
        }
        row.set(column, wide);
        return null;
    }

    private @Nullable Message copyWide(Records record, RowBuilder row) {
        if (!parser.fit(column.type(), wide)) {
            return tooWide(record, column.type());
        }
        row.set(column, wide);
        return null;
    }
}
