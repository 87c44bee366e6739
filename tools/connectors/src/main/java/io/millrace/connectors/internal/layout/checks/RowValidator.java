package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the condition and the checks during one pass over an input. One thread uses it. */
public final class RowValidator {
    private final @Nullable RecordFilter filter;
    private final @Nullable RecordFilter cancels;
    private final boolean dropsRows;
    private final @Nullable OtherEventFilter others;
    private RowCheck[] checks = {};

    /** Whether any check keeps state from row to row, and so must not see rows that fail the condition. */
    private boolean remembers;

    /**
     * @param cancels the condition that cancels meet
     * @param dropsRows whether a readable row that fails the other condition is passed over here, and not by the job
     */
    RowValidator(
            @Nullable RecordFilter filter,
            @Nullable RecordFilter cancels,
            boolean dropsRows,
            @Nullable OtherEventFilter others,
            List<RowCheck> checks) {
        this.filter = filter;
        this.cancels = cancels;
        this.dropsRows = dropsRows && filter != null;
        this.others = others;
        checks.forEach(this::add);
    }

    public void add(RowCheck check) {
        checks = Stream.concat(Stream.of(checks), Stream.of(check)).toArray(RowCheck[]::new);
        remembers |= !(check instanceof NegativeSizeCheck);
    }

    /**
     * Whether a record fails the condition or is another kind of event. Such a record has no say in the layout, and is never
     * rejected.
     */
    public boolean leavesOut(Records record) {
        return (failsCondition(record) || (others != null && others.test(record))) && !isCancel(record);
    }

    /** Whether a record cancels an earlier one. It then counts whatever else it says, and is not checked. */
    public boolean isCancel(Records record) {
        return cancels != null && !cancels.leavesOut(record) && cancels.fault() == null;
    }

    /** A sentence, after a space, if records that were left out look like cancels. */
    public Message adviceForPassedOver() {
        return others == null ? Message.EMPTY : others.advice();
    }

    public boolean dropsRows() {
        return dropsRows;
    }

    public boolean failsCondition(Records record) {
        return filter != null && filter.leavesOut(record);
    }

    /** Whether it must see each record that can be read. Otherwise it objects only to a negative size. */
    public boolean looksAtRows() {
        return dropsRows || remembers || (others != null && others.ofQuotes);
    }

    /** Whether a record gives no row even if it can be read. */
    public boolean drops(Records record) {
        return ((dropsRows && failsCondition(record)) || (others != null && others.ofQuotes && others.test(record)))
                && !isCancel(record);
    }

    /** Why the last record that was not {@linkplain #drops dropped} cannot be a row either, or null. */
    @Nullable
    public Message fault() {
        return dropsRows && filter != null ? filter.fault() : null;
    }

    /** Checks a row that was not dropped, as {@link RowCheck#doubt} does. One that the job will filter out raises no doubt. */
    @Nullable
    public Message doubt(Records record, long time) {
        boolean jobFilters = filter != null && !dropsRows;
        if (remembers && ((jobFilters && failsCondition(record)) || isCancel(record))) {
            return null;
        }
        for (RowCheck check : checks) {
            Message doubt = check.doubt(record, time);
            if (doubt != null) {
                return (jobFilters && failsCondition(record)) || isCancel(record) ? null : doubt;
            }
        }
        return null;
    }

    /** The first {@link RowCheck#verdict}, or null. */
    @Nullable
    public Message verdict() {
        return Stream.of(checks)
                .map(RowCheck::verdict)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
