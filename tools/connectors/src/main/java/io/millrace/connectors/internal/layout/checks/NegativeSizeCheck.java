package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.BatchRecords;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Checks for a negative size. Its sign could be the trade's side, or be meant to count in sums, and only the user knows which.
 */
final class NegativeSizeCheck implements RowCheck {
    private final int cell;
    private final DecimalParser parser;

    NegativeSizeCheck(Layout layout) {
        cell = layout.cell(Role.SIZE);
        parser = layout.newPlainParser(cell);
    }

    /** Tells nearly all text by two bytes. */
    private boolean isUnsigned(Records record) {
        return !(record instanceof BatchRecords)
                && record.start(cell) < record.end(cell)
                && isDigit(record.bytes()[record.start(cell)])
                && isDigit(record.bytes()[record.end(cell) - 1]);
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        return !isUnsigned(record) && CellValues.number(record, cell, parser) < 0
                ? Message.of(
                        "the size {} is below zero. If its sign is the side, give {}; to sum sizes with their signs, give {}",
                        Excerpt.of(record.cell(cell)),
                        ReadOption.SIZE_IS.to("signed"),
                        ReadOption.SIZE_IS.to("net"))
                : null;
    }
}
