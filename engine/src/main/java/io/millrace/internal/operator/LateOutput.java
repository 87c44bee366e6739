package io.millrace.internal.operator;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.plan.Plan;
import io.millrace.row.Schema;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the rows that an operator leaves out, such as late ones, and sends them to its side output with the reason in a last column. */
public final class LateOutput {
    private static final String REASON = "reason";
    private static final int REASON_BYTES = 16;

    private final @Nullable OperatorOutput out;
    private final byte[] reason;
    private final SetAsideLog log;
    private final Counter late;
    private final Stage stage;
    private boolean owesWarning;

    /** {@code out} is the side output, which may be null if nothing reads it. */
    public LateOutput(@Nullable OperatorOutput out, SetAsideLog log, Counter late, Stage stage) {
        OperatorInput next = out == null ? OperatorInput.NONE : out.next;
        this.out = next.equals(OperatorInput.NONE) ? null : out;
        owesWarning = this.out == null || (next instanceof SideOperator side && side.leadsNowhere());
        this.log = log;
        this.reason = log.reason().getBytes(StandardCharsets.US_ASCII);
        this.late = late;
        this.stage = stage;
    }

    /** The side outputs of an operator whose only one is its late rows, given the schema of its input. */
    public static Map<String, Schema> sideOutputs(Schema rows) {
        return Map.of(Plan.Output.LATE.name(), schema(rows));
    }

    /** The columns of late rows of this schema. */
    public static Schema schema(Schema rows) {

        String name = REASON;
        while (rows.has(name)) {
            name = "late_" + name;
        }
        return Schema.builder().keepAll(rows).text(name, REASON_BYTES).build();
    }

    public void setAside(Batch batch, int row) {
        late.add(1);
        if (log.count()) {
            log.keep(new BatchRow(log.input().layout()).wrap(batch, row).toString());
        }
        if (out != null) {
            int position = out.reserve();
            out.batch().copyRow(position, batch, row);
            out.batch().column(batch.columnCount()).setText(position, reason, 0, reason.length);
            out.emit(batch.timeline().times()[row], batch.timeline().kind(row));
        }
        if (owesWarning) {
            owesWarning = false;
            String step = late.node().name();
            Message message = Message.of(
                    "'{}' has left a row out of its results, with the reason '{}'. Nothing reads its late(), so such rows are only counted. Send that to a sink to keep them.",
                    step,
                    log.reason());
            stage.warnOnce(Diagnostic.of(Diagnostic.Kind.DOUBTFUL_RESULTS, step, message));
        }
    }
}
