package io.millrace.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DamagedDataException;
import io.millrace.error.JobChangedException;
import io.millrace.error.MemoryBudgetException;
import io.millrace.error.MillraceException;
import io.millrace.error.SinkException;
import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.entry.JournalFailures;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.rocksdb.TierException;
import io.millrace.internal.state.snapshot.SnapshotException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The first thing that went wrong in an engine, which stops all of it. Any thread may use it. */
public final class FailureLatch {
    private final AtomicReference<@Nullable Cause> first = new AtomicReference<>();
    private final long budgetBytes;
    private final boolean onRocksDb;
    private volatile boolean journaled;
    private volatile boolean reported;
    private volatile Runnable wakeAll = () -> {};

    /** Unwinds a thread whose work can never end. Whoever catches it reports the engine's failure instead. */
    public static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** @param parameters those with which the failing thread was running its entry */
    private record Cause(Throwable thrown, long sequence, ParameterValues parameters) {}

    public FailureLatch(long budgetBytes, boolean onRocksDb) {
        this.onRocksDb = onRocksDb;
        this.budgetBytes = budgetBytes;
    }

    /** Says that the input is in a journal, so that messages can advise a restart or a replay. */
    public void inputIsJournaled() {
        journaled = true;
    }

    /**
     * Records a failure with the number of the entry in hand, or 0 if there was none. A later failure is an effect of the first, unless
     * it is of an earlier entry, which a slower thread had yet to reach.
     */
    public void record(Throwable thrown, long sequence) {
        Cause cause = new Cause(thrown, sequence, ParameterValues.current());
        first.updateAndGet(old -> old == null || (sequence > 0 && sequence < old.sequence()) ? cause : old);
        wakeAll.run();
    }

    /** Takes the action that wakes every sleeping thread, so that it sees a failure. */
    void onRecord(Runnable action) {
        wakeAll = action;
    }

    /** Whether work on an entry is to stop. Those before the one that failed are still run, so no result is lost. */
    boolean stops(long sequence) {
        Cause cause = first.get();
        return cause != null && sequence >= cause.sequence();
    }

    public boolean isSet() {
        return first.get() != null;
    }

    /** Throws if the engine has failed. Each caller gets an exception of its own, with its own stack. */
    public void check() {
        Cause cause = first.get();
        if (cause != null) {
            reported = true;
            throw explain(cause);
        }
    }

    /** What {@link #check} would throw. To look at it tells no caller. */
    public Optional<MillraceException> peek() {
        return Optional.ofNullable(first.get()).map(this::explain);
    }

    /** Unwinds one of the engine's own threads if it has failed, without counting as telling a caller. */
    public void abandonIfSet() {
        if (isSet()) {
            throw new Abandoned();
        }
    }

    /** Throws if the engine has failed and no caller has been told. */
    public void checkUnreported() {
        if (!reported) {
            check();
        }
    }

    private MillraceException explain(Cause cause) {
        String where =
                cause.sequence() == 0 ? "" : (journaled ? " at journal entry " : " at input entry ") + cause.sequence();
        Throwable thrown = cause.thrown();
        if (thrown instanceof OperatorFailure failure) {
            return explain(failure, "The " + failure.getMessage() + " failed" + where, cause.parameters());
        }
        if (thrown instanceof JobChangedException || thrown instanceof DamagedDataException) {
            // These end the start, so they have one caller, and its stack.
            return (MillraceException) thrown;
        }
        if (thrown instanceof JournalException journal) {
            return JournalFailures.translate(journal);
        }
        return isSelfExplaining(thrown)
                ? new MillraceException(Message.of("{}", thrown), thrown)
                : new MillraceException("The engine failed" + where + ": " + thrown, thrown);
    }

    private MillraceException explain(OperatorFailure failure, String what, ParameterValues parameters) {
        Throwable root = requireNonNull(failure.getCause());
        if (root instanceof BudgetExceededException) {
            String ending = journaled ? " and start again: the journal has all the input." : ".";
            Message message = Message.of("{}: state has reached its budget of {} bytes.", what, budgetBytes)
                    .then(" Raise {}{}", Setting.MEMORY, ending);
            if (!onRocksDb) {
                message =
                        message.then(" Or begin anew with {}, which keeps state on disk.", Setting.STATE.to("rocksdb"));
            }
            return new MemoryBudgetException(message, failure.name(), budgetBytes, root);
        }
        Message message = Message.of("{}: {}", what, isSelfExplaining(root) ? root : asMistakeInCode(root));
        if (journaled && !failure.isInSink()) {
            message = message.then("{}", adviceOn(parameters.changed()));
        }
        Throwable unwrapped = root instanceof UncheckedIOException ? root.getCause() : root;
        return failure.isInSink() && unwrapped instanceof IOException io
                ? new SinkException(message, failure.name(), io)
                : new MillraceException(message, root);
    }

    /** Whether its message says all that a user needs. That of a FileSystemException is only a path. */
    private static boolean isSelfExplaining(Throwable thrown) {
        return thrown instanceof Explained
                || thrown instanceof TierException
                || thrown instanceof SnapshotException
                || (thrown instanceof IOException
                        && !(thrown instanceof FileSystemException)
                        && thrown.getMessage() != null);
    }

    /** The class of an exception helps the author of a function, unless it only says that arithmetic failed. */
    private String asMistakeInCode(Throwable root) {
        boolean isArithmetic = root instanceof OverflowException || root instanceof ArithmeticException;
        String text = isArithmetic && root.getMessage() != null ? root.getMessage() : root.toString();
        String wayOut =
                " The same entry would fail again: mend the code and start again, or run a changed job over this journal.";
        return text + (text.endsWith(".") ? "" : ".") + (journaled ? wayOut : "");
    }

    /** A value that was set is journaled before the entry, so neither a restart nor another default is rid of it. */
    private static String adviceOn(List<String> changed) {
        return changed.isEmpty()
                ? ""
                : " The entry has " + String.join(", ", changed)
                        + ", and no later change applies to it. If that is the cause, guard the"
                        + " expression for the rows that fail, as with CASE, start again, and then set another value.";
    }
}
