package io.millrace.parquet.internal.write;

import io.millrace.connectors.output.FormatProvider;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.spelling.Format;
import io.millrace.row.Row;
import io.millrace.row.Schema;

/** Offers Parquet to {@link io.millrace.connectors.RowOutput}. */
public final class ParquetFormatProvider implements FormatProvider {
    @Override
    public Format format() {
        return Format.PARQUET;
    }

    @Override
    public OutputEncoder<Row> encoder(Schema schema, boolean withKind, OutputBuffer out) {
        return new ParquetEncoder(schema, withKind, out);
    }
}
