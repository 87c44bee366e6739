package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks that two columns which could each have a role, such as {@code time} and {@code timestamp}, hold the same values, so
 * that either will do.
 */
public final class AgreementCheck implements RowCheck {
    private static final long[] GRAINS_NANOS = {1_000, 1_000_000, 1_000_000_000};

    private final Role role;
    private final int cell;
    private final int other;
    private final List<String> columns;
    private final TimeParser times;
    private final TimeParser otherTimes;
    private final DecimalParser numbers = new DecimalParser(BigDecimal.ONE);
    private boolean otherIsFiner;

    public AgreementCheck(Role role, int cell, int other, List<String> columns, ReadSettings settings) {
        this.role = role;
        this.cell = cell;
        this.other = other;
        this.columns = columns;
        LocalDate date = settings.get(ReadOption.DATE).orElse(null);
        times = new TimeParser(null, date, settings.zone());
        otherTimes = new TimeParser(null, date, settings.zone());
    }

    /** Whether the other column has shown times with more digits. */
    boolean isOtherFiner() {
        return otherIsFiner;
    }

    boolean holdsFor(Records record) {
        byte[] bytes = record.bytes();
        if (Arrays.equals(bytes, record.start(cell), record.end(cell), bytes, record.start(other), record.end(other))) {
            return true;
        }
        return role == Role.TIME
                ? areSameTime(record)
                : role != Role.SYMBOL
                        && CellValues.number(record, cell, numbers) == CellValues.number(record, other, numbers);
    }

    /** Two times agree if one is the other cut or rounded to whole seconds, milliseconds or microseconds. */
    private boolean areSameTime(Records record) {
        long time = CellValues.time(record, cell, times);
        long otherTime = CellValues.time(record, other, otherTimes);
        if (time == UNREADABLE || otherTime == UNREADABLE) {
            return false;
        }
        for (long grain : GRAINS_NANOS) {
            if (Math.abs(time - otherTime) < grain && (time % grain == 0 || otherTime % grain == 0)) {
                otherIsFiner |= otherTime % grain != 0;
                return true;
            }
        }
        return time == otherTime;
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        return record.start(other) == record.end(other) || holdsFor(record)
                ? null
                : Message.of(
                        "{} and {} could both be the {}, and here they differ. Choose one with {}",
                        Excerpt.of(columns.get(cell)),
                        Excerpt.of(columns.get(other)),
                        role.columnName(),
                        Roles.option(role).to("COL"));
    }
}
