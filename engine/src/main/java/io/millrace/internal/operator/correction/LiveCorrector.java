package io.millrace.internal.operator.correction;

import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row at once, and later its replacement or retraction: as results for sinks, and as {@linkplain Change changes} for windows.
 * A slot's word has the row's place, above the kind that it came with.
 */
final class LiveCorrector extends Corrector {
    private static final Kind[] KINDS = Kind.values();

    // Each is null if nothing reads it, since turning from one to the other ends a batch.
    private final @Nullable OperatorOutput results;
    private final @Nullable OperatorOutput changes;

    private long lastPlace;

    LiveCorrector(OperatorContext context, CorrectionOperation operation) {
        super(context, operation);
        results = ifRead(context.out());
        changes = ifRead(context.side(CorrectionOperation.CHANGES));
        context.stage().remember(context.node(), new ScalarState(() -> new long[] {watermark, lastPlace}, saved -> {
            watermark = saved[0];
            lastPlace = saved[1];
        }));
    }

    private static @Nullable OperatorOutput ifRead(OperatorOutput output) {
        return output.isRead() ? output : null;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Checkpoints store it, so kinds may be added only at the end.
    long word(long earlier, Kind kind) {
        return (earlier == SlotTable.NONE ? ++lastPlace : place(earlier)) << Byte.SIZE | kind.ordinal();
    }

    private static long place(long slot) {
        return Memory.getLong(slot + WORD) >>> Byte.SIZE;
    }

    @Override
    void addedForGood(long row) {
        added(row);
    }

    /** A row behind the watermark is an update, as the result of a closed window is. */
    @Override
    void added(long row) {
        result(row, time(row) < watermark ? Kind.UPDATE : Kind.RESULT);
        change(row, Change.PUT);
    }

    /** A top-N knows a row by its time too, so one that moves is first withdrawn. */
    @Override
    void replaced(long earlier, long row) {
        if (time(earlier) != time(row)) {
            result(earlier, Kind.RETRACT);
        }
        result(row, Kind.UPDATE);
        change(earlier, Change.HIDE);
        change(row, Change.PUT);
        change(earlier, Change.DROP);
    }

    @Override
    void cancelled(long earlier) {
        result(earlier, Kind.RETRACT);
        change(earlier, Change.HIDE);
        change(earlier, Change.DROP);
    }

    private void result(long row, Kind kind) {
        if (results != null) {
            results.emit(row + ROW, time(row), kind);
        }
    }

    private void change(long row, Change change) {
        if (changes != null) {
            order.firing(Nanos.BEGINNING, change.at(place(row)));
            changes.emit(row + ROW, time(row), KINDS[(byte) Memory.getLong(row + WORD)]);
        }
    }

    @Override
    void passOn(long inputWatermark) {
        context.passOn(inputWatermark);
    }
}
