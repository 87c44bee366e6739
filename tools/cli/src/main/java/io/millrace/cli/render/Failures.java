package io.millrace.cli.render;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.option.Option;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.output.ClosedPipeException;
import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.error.SinkException;
import io.millrace.jobs.LostOutputException;
import io.millrace.jobs.spec.SettingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Turns whatever ended a command into one message and an exit code. */
public record Failures(Messages messages, boolean debug) {
    /** Prints the message, and returns the exit code. */
    public int report(Throwable failure, CommandLine command) {
        if (cause(failure, ClosedPipeException.class) != null) {
            return Exit.OK;
        }
        messages.say("millrace: " + describe(failure, command));
        if (debug) {
            messages.trace(failure);
        }
        return failure instanceof ParameterException
                        || failure instanceof SettingException
                        || failure instanceof LayoutException
                ? Exit.USAGE
                : Exit.FAILED;
    }

    private static <T extends Throwable> @Nullable T cause(Throwable failure, Class<T> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    private String describe(Throwable failure, CommandLine command) {
        if (failure instanceof ParameterException mistake) {
            return Mistakes.describe(mistake);
        } else if (failure instanceof SettingException.WrongValue wrong) {
            return "Invalid value for option '" + Option.flag(wrong.setting()) + "': " + wrong.problem() + ". See '"
                    + command.getCommandSpec().qualifiedName() + " --help'.";
        } else if (failure instanceof LostOutputException lost) {
            return spell(lost.getCause()) + " Or write it anew with 'millrace replay " + lost.directory() + " "
                    + lost.replaySettings().spell(Flags.NAMES) + "', and then resume.";
        } else if (failure instanceof UncheckedIOException unchecked) {
            return describe(requireNonNull(unchecked.getCause()), command);
        } else if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist. Check the path.";
        } else if (failure instanceof AccessDeniedException denied) {
            return "Permission to use " + denied.getFile() + " is denied. Change its permissions, or name another.";
        } else if (cause(failure, OutOfMemoryError.class) != null) {
            return "Java ran out of memory. Give it more, as in JAVA_OPTS=-Xmx4g.";
        } else if (failure instanceof SinkException && failure.getCause() instanceof OutputException unwritten) {
            // It names the output, so the sink and the entry would add nothing.
            return spell(unwritten);
        }
        return failure instanceof MillraceException || failure instanceof IOException
                ? spell(failure)
                : "Something unforeseen went wrong: " + failure
                        + ". Run again with --debug, and report what it prints.";
    }

    private String spell(@Nullable Throwable failure) {
        return Message.of("{}", failure).spell(messages.names());
    }
}
