package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.output.ClosedPipeException;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;

/** Turns whatever ended a command into one message and an exit code. */
final class Failures {
    private final Messages messages;
    private final boolean debug;

    Failures(Messages messages, boolean debug) {
        this.messages = messages;
        this.debug = debug;
    }

    int report(Throwable failure) {
        if (cause(failure, ClosedPipeException.class) != null) {
            return Exit.OK;
        }
        messages.say("millrace: " + describe(failure));
        if (debug) {
            messages.trace(failure);
        }
        if (failure instanceof CommandException refusal) {
            return refusal.exitCode();
        }
        return failure instanceof ParameterException
                        || failure instanceof LayoutException
                        || failure instanceof SqlMistake
                ? Exit.USAGE
                : Exit.FAILED;
    }

    /** The first of this type in a chain of causes. */
    static <T extends Throwable> @Nullable T cause(Throwable failure, Class<T> type) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (type.isInstance(link)) {
                return type.cast(link);
            }
        }
        return null;
    }

    static String describe(Throwable failure) {
        if (failure instanceof ParameterException mistake) {
            return Mistakes.describe(mistake);
        }
        if (failure instanceof UncheckedIOException unchecked) {
            return describe(requireNonNull(unchecked.getCause()));
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist. Check the path.";
        }
        if (failure instanceof AccessDeniedException denied) {
            return "Permission to use " + denied.getFile() + " is denied. Change its permissions, or name another.";
        }
        if (cause(failure, OutOfMemoryError.class) != null) {
            return "Java ran out of memory. Give it more, as in JAVA_OPTS=-Xmx4g.";
        }
        IOException unwritten = cause(failure, IOException.class);
        if (failure instanceof MillraceException
                && unwritten != null
                && String.valueOf(unwritten.getMessage()).startsWith("Cannot write ")) {
            // It names the output, so the sink and the entry would add nothing.
            return Message.of("{}", unwritten).spell(Flags.NAMES);
        }
        boolean foreseen = failure instanceof CommandException
                || failure instanceof SqlMistake
                || failure instanceof MillraceException
                || failure instanceof IOException;
        if (foreseen && failure.getMessage() != null) {
            String message = Message.of("{}", failure).spell(Flags.NAMES);
            // The engine names the class of what an operator threw, which tells the author of a query nothing.
            ArithmeticException arithmetic = cause(failure, ArithmeticException.class);
            return arithmetic == null
                    ? message
                    : message.replace(arithmetic.getClass().getName() + ": ", "");
        }
        return "Something unforeseen went wrong: " + failure + ". Run again with --debug, and report what it prints.";
    }
}
