package io.millrace.connectors.spelling;

/** How rows are spelled. Every format but Parquet is UTF-8, with lines that end in a line feed. */
public enum Format {
    /** Comma-separated, with a header. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
    CSV,
    /** One JSON object on each line. Every value is exact. */
    JSONL,
    /** Aligned columns for a terminal, with control characters shown as escapes. */
    TABLE,
    /** Typed columns, with exact decimals and times in nanoseconds. It needs the module {@code io.millrace:parquet}. */
    PARQUET
}
