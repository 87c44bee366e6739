package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.internal.parse.LocalZone;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.Column;
import java.time.Instant;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a reader's local times in a zone. As in text, one that a clock change skipped or repeated makes its row unreadable. */
final class ZonedReader extends ForwardingReader {
    private static final long SECOND_NANOS = 1_000_000_000;
    /** No zone is further from UTC. */
    private static final long DAY_NANOS = 86_400 * SECOND_NANOS;

    private final ReadSettings settings;
    private final LocalZone zone;
    private final boolean[] isLocal;
    private final Column[] checked;

    /** @param checked the local columns whose times the job takes */
    ZonedReader(BatchReader reader, ReadSettings settings, boolean[] isLocal, Column[] checked) {
        super(reader);
        this.settings = settings;
        this.isLocal = isLocal;
        this.checked = checked;
        zone = new LocalZone(settings.zone());
    }

    @Override
    public void narrow(Column column, long least, long greatest) {
        if (isLocal[column.index()]) {
            reader.narrow(column, toLocal(least, Math::min), toLocal(greatest, Math::max));
        } else {
            reader.narrow(column, least, greatest);
        }
    }

    /** A bound as a local time, by the outer of the offsets that the zone has around then. */
    private long toLocal(long bound, IntBinaryOperator outer) {
        if (!isInside(bound)) {
            return bound;
        }
        return bound
                + SECOND_NANOS
                        * outer.applyAsInt(offsetAtInstant(bound - DAY_NANOS), offsetAtInstant(bound + DAY_NANOS));
    }

    private int offsetAtInstant(long nanos) {
        return settings.zone()
                .getRules()
                .getOffset(Instant.EPOCH.plusNanos(nanos))
                .getTotalSeconds();
    }

    private static boolean isInside(long nanos) {
        return nanos > Long.MIN_VALUE + DAY_NANOS && nanos < Long.MAX_VALUE - DAY_NANOS;
    }

    private int offsetAtLocal(long nanos) {
        return zone.offsetAt(Math.floorDiv(nanos, SECOND_NANOS));
    }

    @Override
    public @Nullable String fault(int row) {
        String fault = reader.fault(row);
        for (int i = 0; fault == null && i < checked.length; i++) {
            int offset = reader.isNull(checked[i], row) ? 0 : offsetAtLocal(reader.getLong(checked[i], row));
            if (offset == LocalZone.SKIPPED || offset == LocalZone.REPEATED) {
                fault = settings.spell(Message.of(
                        "has a time in {} that {} when the clocks changed. Give {} a fixed offset",
                        Excerpt.of(checked[i].name()),
                        offset == LocalZone.SKIPPED ? "was skipped" : "came twice",
                        ReadOption.INPUT_ZONE));
            }
        }
        return fault;
    }

    private long toInstant(long local) {
        int offset = offsetAtLocal(local);
        return !isInside(local) || offset == LocalZone.SKIPPED || offset == LocalZone.REPEATED
                ? TimeParser.UNREADABLE
                : local - offset * SECOND_NANOS;
    }

    @Override
    public long getLong(Column column, int row) {
        long value = reader.getLong(column, row);
        return isLocal[column.index()] ? toInstant(value) : value;
    }

    @Override
    public boolean getLongs(Column column, int from, int count, long[] into) {
        boolean isGiven = reader.getLongs(column, from, count, into);
        for (int i = 0; isGiven && isLocal[column.index()] && i < count; i++) {
            into[i] = toInstant(into[i]);
        }
        return isGiven;
    }
}
