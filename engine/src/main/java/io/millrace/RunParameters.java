package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.parameter.RequestSender;
import io.millrace.internal.runtime.JvmFlags;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reads and sets the {@linkplain Parameter parameters} of a run through its directory, from any process on the machine. */
public final class RunParameters {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private RunParameters() {}

    /**
     * The values at the end of a run's journal, in the order of their names. The job need not be running.
     *
     * @throws MillraceException if there is no journal, or its newest file is damaged
     */
    public static List<ParameterValue> list(Path runDirectory) {
        JvmFlags.check();
        return EntryCursor.translated(() -> {
            try (JournalCursor cursor = JournalCursor.open(new RunDirectory(runDirectory).journal())) {
                cursor.seekFileAt(Long.MAX_VALUE);
                JournalCatalog catalog = JournalCatalog.decode(cursor.preamble());
                for (Entry entry = new Entry(); cursor.next(); ) {
                    catalog.apply(entry.wrap(cursor.payloadAddress(), cursor.payloadBytes()));
                }
                return ParameterValue.of(catalog.parameters().all());
            }
        });
    }

    /**
     * Has the engine that runs in a directory {@linkplain Engine#set(Map) set} some parameters together, and returns once that is journaled. Several
     * callers may do so at once. It needs the right to write in the directory, and waits for up to 30 seconds.
     *
     * @param values the text of each new value, by its parameter's name
     * @return the number of the journal entry. The entries after it have the new values.
     * @throws IllegalArgumentException if a name is unknown or a value does not fit. None is then changed.
     * @throws MillraceException if no engine takes input there, or it does not answer. Unless the message says otherwise, nothing has changed, or will.
     */
    public static long set(Path runDirectory, Map<String, String> values) {
        RequestSender sender = new RequestSender(runDirectory);
        if (!sender.hasFolder() && list(runDirectory).isEmpty()) {
            throw new IllegalArgumentException(
                    "The job in " + runDirectory + " has no parameters. Declare them in the job, and start it again.");
        }
        return sender.send(values, PATIENCE);
    }
}
