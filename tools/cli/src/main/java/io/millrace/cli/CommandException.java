package io.millrace.cli;

import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/** Ends a command with one message, which says what happened and what to do. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    private CommandException(int exitCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exitCode = exitCode;
    }

    static CommandException usage(String message) {
        return new CommandException(Exit.USAGE, message, null);
    }

    /** For a refusal by a library, whose message is already fit to show. */
    static CommandException usage(IllegalArgumentException refusal) {
        return new CommandException(Exit.USAGE, Message.of("{}", refusal).spell(Flags.NAMES), refusal);
    }

    static CommandException failure(String message) {
        return new CommandException(Exit.FAILED, message, null);
    }

    static CommandException failure(String message, Throwable cause) {
        return new CommandException(Exit.FAILED, message, cause);
    }

    int exitCode() {
        return exitCode;
    }
}
