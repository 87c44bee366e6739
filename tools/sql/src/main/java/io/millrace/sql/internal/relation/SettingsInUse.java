package io.millrace.sql.internal.relation;

import io.millrace.TradingCalendar;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands a query's settings to its operators, and refuses a setting that none of them has asked for. */
public final class SettingsInUse {
    private final QuerySettings settings;
    private final @Nullable TradingCalendar calendar;
    private boolean usesCalendar;
    private boolean usesLateness;
    private boolean usesEarly;
    private boolean usesStateTtl;

    public SettingsInUse(QuerySettings settings, @Nullable TradingCalendar calendar) {
        this.calendar = calendar;
        this.settings = settings;
    }

    /** For a window, which heeds the allowed lateness and gives early results. */
    public QuerySettings ofWindow() {
        usesLateness = true;
        usesEarly = true;
        return settings;
    }

    /** Marks no setting as used. A job gives those of arithmetic to all its queries, so one may have no use for them. */
    public QuerySettings all() {
        return settings;
    }

    public Optional<Duration> early() {
        usesEarly = true;
        return settings.early();
    }

    @Nullable
    TradingCalendar calendar() {
        usesCalendar = calendar != null;
        return calendar;
    }

    /** All queries of a pipeline share a calendar, so it is not refused where one has no use for it. */
    public boolean usesCalendar() {
        return usesCalendar;
    }

    /** For a step whose state would otherwise be kept for ever. */
    public Optional<Duration> stateTtl() {
        usesStateTtl = true;
        return settings.stateTtl();
    }

    public void requireAllUsed() {
        if (!usesLateness && !settings.allowedLateness().isZero()) {
            throw unused("no window to keep open", "allowed_lateness");
        }
        if (!usesEarly && settings.early().isPresent()) {
            throw unused("no window or GROUP BY to give results early", "early");
        }
        if (!usesStateTtl && settings.stateTtl().isPresent()) {
            throw unused("no state that outlives its window", "state_ttl");
        }
    }

    private static SqlException unused(String lack, String setting) {
        return new SqlException(
                1, 1, "This query has " + lack + ", so the setting " + setting + " would do nothing. Leave it out.");
    }
}
