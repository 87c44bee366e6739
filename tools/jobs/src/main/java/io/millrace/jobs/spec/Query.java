package io.millrace.jobs.spec;

import static io.millrace.jobs.internal.setting.JobSettings.BEFORE;
import static io.millrace.jobs.internal.setting.JobSettings.EARLY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.FILL;
import static io.millrace.jobs.internal.setting.JobSettings.LATEST;
import static io.millrace.jobs.internal.setting.JobSettings.N;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.QUOTIENT_DECIMALS;
import static io.millrace.jobs.internal.setting.JobSettings.STATE_TTL;
import static io.millrace.jobs.internal.setting.JobSettings.TOLERANCE;

import io.millrace.TradingCalendar;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.row.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a job computes from its sources. */
public sealed interface Query {
    /** The name of the source of trades that the presets read. */
    String TRADES = "trades";

    /** The name of the second source of {@link AsOf}. */
    String QUOTES = "quotes";

    /** The name of a preset's one output. */
    String RESULTS = "results";

    /** The hours and days that its windows keep to, if it has any. */
    default @Nullable TradingCalendar calendar() {
        return null;
    }

    /** A summary of each symbol's trades in each window. */
    sealed interface Windowed extends Query {
        /** How trades are grouped. */
        Windowing windows();

        /** When a window is written more than once. */
        Revisions revisions();

        @Override
        default @Nullable TradingCalendar calendar() {
            return windows().calendar();
        }
    }

    /**
     * Open, high, low, close, volume and VWAP.
     *
     * @param windows how trades are grouped
     * @param revisions when a window is written more than once
     */
    record Bars(Windowing windows, Revisions revisions) implements Windowed {
        /** Checks that the windows can be revised so. */
        public Bars {
            requireRevisable(windows, revisions);
        }
    }

    /**
     * The busiest symbols.
     *
     * @param count how many symbols each window gives
     * @param by what they are ranked by
     * @param windows windows that all symbols share
     * @param revisions when a window is written more than once
     */
    record Top(int count, Measure by, Windowing windows, Revisions revisions) implements Windowed {
        /** Checks that there is something to rank. */
        public Top {
            if (count < 1) {
                throw new SettingException("{} must be 1 or more.", N);
            } else if (!(windows instanceof Windowing.Aligned)) {
                throw new SettingException(
                        "top cannot rank the windows of {}, since each symbol has its own. Use {}.",
                        windows.setting(),
                        EVERY);
            }
            requireRevisable(windows, revisions);
        }
    }

    /** Which quote a trade is joined to. */
    enum Match {
        /** The newest at or before its time. */
        AT_OR_BEFORE,
        /** The newest that is strictly earlier. */
        BEFORE,
        /** The first at or after its time. */
        AFTER,
        /** The closest in time. */
        NEAREST,
        /** The last to have arrived, whatever its time. No trade waits for it. */
        LATEST
    }

    /**
     * Each trade with a quote of its symbol.
     *
     * @param match which quote
     * @param offsets what is added to the trade's time before the quote is sought. Each gives a set of the quote's columns, and none is as one of 0.
     * @param tolerance how far from that time a quote may be, if that is limited
     */
    record AsOf(
            Match match, List<Duration> offsets, @Nullable Duration tolerance) implements Query {
        /** Checks that some quote could be taken. */
        public AsOf {
            offsets = offsets.equals(List.of(Duration.ZERO)) ? List.of() : List.copyOf(offsets);
            if (match == Match.BEFORE && Duration.ZERO.equals(tolerance)) {
                throw new SettingException(
                        "{} with a {} of 0s would take no quote at all. Leave out {} for quotes of the trade's own time, or give a longer {}.",
                        BEFORE,
                        TOLERANCE,
                        BEFORE,
                        TOLERANCE);
            } else if (Set.copyOf(offsets).size() < offsets.size()) {
                throw new SettingException("{} has the same time twice. Give each once.", OFFSET);
            } else if (match == Match.LATEST) {
                String reason = "that quote is taken whatever its time";
                SettingException.requireNone(OFFSET, offsets.isEmpty() ? null : offsets.get(0), LATEST, reason);
                SettingException.requireNone(TOLERANCE, tolerance, LATEST, reason);
            }
        }
    }

    /**
     * Queries in SQL, over the job's sources and each other.
     *
     * @param statements each after those that it reads. Those that the job has an output for are written.
     * @param quotientDecimals the decimals of quotients. Without it they are doubles, or as in the directory that the job resumes.
     * @param calendar the hours and days that its windows keep to
     * @param perSource whether each source has late and unreadable rows of its own, as in a job file, and not all together
     * @param parameters the values that the statements read as {@code :name}
     */
    record Sql(
            List<Statement> statements,
            @Nullable Integer quotientDecimals,
            @Nullable TradingCalendar calendar,
            boolean perSource,
            List<ParameterSpec> parameters)
            implements Query {
        /** Checks the decimals. */
        public Sql {
            statements = List.copyOf(statements);
            parameters = List.copyOf(parameters);
            if (quotientDecimals != null && (quotientDecimals < 0 || quotientDecimals > ColumnType.MAX_DIGITS)) {
                throw new SettingException("{} takes 0 to 38, and was given {}.", QUOTIENT_DECIMALS, quotientDecimals);
            }
        }
    }

    /**
     * One SELECT, with the settings that its text cannot give.
     *
     * @param name what later statements and the job's outputs call it
     * @param sql its text
     * @param revisions when its windows are written more than once
     * @param stateTtl how long a key's state lives, where it would be kept for ever
     */
    record Statement(
            String name,
            String sql,
            Revisions revisions,
            @Nullable Duration stateTtl) {
        /** Checks the time to live. */
        public Statement {
            sql = sql.stripTrailing();
            SettingException.requirePositive(STATE_TTL, stateTtl);
        }
    }

    private static void requireRevisable(Windowing windows, Revisions revisions) {
        if (!(windows instanceof Windowing.Aligned)) {
            SettingException.requireNone(
                    EARLY, revisions.early(), windows.setting(), "such a window's bounds change with each row");
        }
        if (!windows.canTakeLateRows()) {
            SettingException.requireNone(
                    Setting.ALLOWED_LATENESS,
                    revisions.allowedLateness(),
                    windows instanceof Windowing.Aligned ? FILL : windows.setting(),
                    Message.of(
                            "a late row would change the windows after its own ({} waits for such rows)",
                            Setting.OUT_OF_ORDER));
        }
    }
}
