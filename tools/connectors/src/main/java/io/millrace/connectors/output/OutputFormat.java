package io.millrace.connectors.output;

import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.time.ZoneId;

/**
 * A format that a program adds to those of Millrace. Files, streams and {@linkplain OutputTransport transports} take it.
 *
 * <pre>{@code
 * OutputFormat sizes = (schema, withKind, zone, out) -> {
 *     Int64Column size = schema.int64("size");
 *     DataOutputStream data = new DataOutputStream(out);
 *     long[] values = new long[RowBatch.MAX_COUNT];
 *     return batch -> {
 *         batch.get(size, values);
 *         for (int row = 0; row < batch.count(); row++) {
 *             data.writeLong(values[row]);
 *         }
 *     };
 * };
 * trades.toBatches("sizes", RowOutput.file(Path.of("sizes.bin"), sizes).batches(trades.schema()));
 * }</pre>
 */
@FunctionalInterface
public interface OutputFormat {
    /**
     * Makes the encoder of one sink. It is called as the pipeline is built, and must write nothing yet.
     *
     * @param schema the columns of the results
     * @param withKind whether each row's {@linkplain io.millrace.row.Row#kind kind} is to follow its columns
     * @param zone the zone in which times are to be shown, if the format shows any
     * @param out where the encoder puts its bytes
     * @throws IllegalArgumentException if the format cannot hold such rows
     */
    OutputEncoder<RowBatch> encoder(Schema schema, boolean withKind, ZoneId zone, OutputBuffer out);
}
