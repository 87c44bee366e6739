package io.millrace.diagnostic;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user should know of a run, which goes on.
 *
 * <p>Those that happen once go to {@code EngineBuilder.diagnostics}. Those that hold for a while are in {@code Metrics.diagnostics()}. Decide by
 * the kind and the figures, since the words may change.
 *
 * @param kind what has happened
 * @param subject the name of the source, operator or sink that it concerns, or empty if it is the whole run
 * @param figures counts and spans by name, as each kind lists them
 * @param message the same in words, with the {@linkplain Message#settings settings} that would help
 */
public record Diagnostic(Kind kind, String subject, Map<String, Long> figures, Message message) implements Explained {
    /** What a diagnostic is about. Later versions may add to these. */
    public enum Kind {
        /** Something was chosen, passed over or done on the user's behalf. It is no warning. */
        NOTE,
        /** A setting has no effect, or is likely a slip. */
        DOUBTFUL_SETTING,
        /** Rows came too late to count. Its figure is {@code rows}. */
        LATE_ROWS,
        /** Input could not be read as rows. Its figure is {@code rows}. */
        UNREADABLE_ROWS,
        /** Results may not be what the user expects. */
        DOUBTFUL_RESULTS,
        /** Rows were appended and never sent, so they are not in the journal. */
        UNSENT_ROWS,
        /** A source has yet to send anything. It is no warning. */
        AWAITING_INPUT,
        /** An input is quiet or held up, and results wait for it. From the engine, its figure is {@code quietNanos}. */
        INPUT_STALLED,
        /** A call of a sink has not returned, and the run waits for it. Its figure is {@code blockedNanos}. */
        OUTPUT_BLOCKED,
        /** A checkpoint or a part of the journal is damaged, and the run does without it. */
        DAMAGE,
        /** Threads cannot be pinned or cannot spin, which costs speed and changes no result. */
        SLOW_THREADS,
        /** An output takes no results, or someone else has changed it. */
        OUTPUT_DISTURBED,
        /** A server, such as a broker, does not answer. */
        OUTAGE,
        /** A standby has no state to take over with, so a takeover would take as long as a restart. */
        STANDBY_COLD,
        /** The backup cannot be brought up to date. Its figure is {@code ageNanos}. */
        BACKUP_BEHIND,

        /** Whoever can reach a port can use it. */
        EXPOSED
    }

    /** Makes one without figures. */
    public static Diagnostic of(Kind kind, String subject, Message message) {
        return new Diagnostic(kind, subject, Map.of(), message);
    }

    /** Makes one of the whole run, without figures, from the arguments of {@link Message#of}. */
    public static Diagnostic ofRun(Kind kind, String template, @Nullable Object... arguments) {
        return of(kind, "", Message.of(template, arguments));
    }
}
