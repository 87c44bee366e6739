package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.csv.CsvEncoder;
import io.millrace.connectors.internal.json.JsonLinesEncoder;
import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.RowFormatter;
import io.millrace.connectors.internal.output.TableEncoder;
import io.millrace.connectors.internal.output.TextEncoder;
import io.millrace.connectors.output.FormatProvider;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.spelling.Format;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.ZoneId;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Finds the encoder of each format. */
public final class Encoders {
    private Encoders() {}

    /** The encoder of a format that must be text. */
    public static <T> TextEncoder<T> ofText(Format format, CellFormatter<T> cells, OutputBuffer out) {
        return switch (format) {
            case CSV -> new CsvEncoder<>(cells, out);
            case JSONL -> new JsonLinesEncoder<>(cells, out);
            case TABLE -> new TableEncoder<>(cells, out);
            case PARQUET -> throw new IllegalArgumentException("Parquet is not text.");
        };
    }

    /** Makes encoders of rows.
     *
     * @throws IllegalArgumentException if the format's module is missing, or the rows have a column that their kind would need */
    public static Function<OutputBuffer, OutputEncoder<Row>> ofRows(
            Format format, Schema schema, boolean withKind, ZoneId zone) {
        RowFormatter cells = new RowFormatter(schema, withKind, zone);
        if (format != Format.PARQUET) {
            return out -> ofText(format, cells, out);
        }
        for (FormatProvider provider : ServiceLoader.load(FormatProvider.class, Encoders.class.getClassLoader())) {
            if (provider.format() == format) {
                return out -> provider.encoder(schema, withKind, out);
            }
        }
        throw new IllegalArgumentException("Writing Parquet needs io.millrace:parquet. Add it to the class path.");
    }
}
