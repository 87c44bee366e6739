package io.millrace.connectors.internal.records;

import io.millrace.connectors.internal.parse.DecimalParser;

/** The decimal mark to assume for {@code 1.234} when no value settles it, going by the input's format. */
public enum DefaultDecimalMark {
    /** Fields between semicolons, tabs or pipes, which leave the comma free for decimals. */
    EITHER,

    /** Fields between commas. */
    POINT,

    /** JSON, whose own numbers have a point whatever its strings have. */
    JSON;

    public void applyTo(DecimalParser numbers) {
        if (this != EITHER) {
            numbers.presumePoint();
        }
    }

    public static DefaultDecimalMark of(Records record) {
        if (record instanceof BatchRecords) {
            return POINT;
        }
        String text = record.text();
        if (text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[")) {
            return JSON;
        }
        long others =
                text.chars().filter(c -> c == ';' || c == '\t' || c == '|').count();
        long commas = text.chars().filter(c -> c == ',').count();
        return others > 0 && (commas < record.cells() - 1 || others >= record.cells() - 1) ? EITHER : POINT;
    }
}
