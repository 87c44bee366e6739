package io.millrace.connectors.output;

import io.millrace.connectors.spelling.Format;
import io.millrace.row.Row;
import io.millrace.row.Schema;

/** Writes a {@link Format} that lives in a module of its own. {@link java.util.ServiceLoader} finds it when that format is first used. */
public interface FormatProvider {
    /** The format that it writes. */
    Format format();

    /**
     * Makes the encoder of one file or stream.
     *
     * @param withKind whether each row's {@linkplain Row#kind kind} is to follow its columns
     * @param out where the encoder puts its bytes
     */
    OutputEncoder<Row> encoder(Schema schema, boolean withKind, OutputBuffer out);
}
