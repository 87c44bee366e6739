package io.millrace.jobs;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.SettingNames;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job has of the process around it. The defaults suit a program that embeds it. Its methods may be called on any thread. */
public interface JobHost {
    /** Takes a warning or a note. By default they go to the system logger {@code io.millrace}, notes at the level INFO. */
    default void report(Diagnostic diagnostic) {
        Level level = diagnostic.kind() == Diagnostic.Kind.NOTE ? Level.INFO : Level.WARNING;
        System.getLogger("io.millrace").log(level, diagnostic.message().spell(names(SettingNames.METHODS)));
    }

    /**
     * How settings are spelled where they become text: on the status page, in the default log, and in the causes of unreadable rows.
     *
     * @param usual keys for a job that was loaded from a file, and else methods
     */
    default SettingNames names(SettingNames usual) {
        return usual;
    }

    /** What {@code -} stands for as an input and as an output. */
    default StandardStreams streams() {
        return new StandardStreams(System.in, null, new CheckedStream(System.out), false, List.of(), List.of());
    }

    /**
     * Stdin and stdout.
     *
     * @param in stdin, which is closed once it has been read
     * @param inFile a regular file to read in its place, as a batch
     * @param out stdout, which is never closed
     * @param outIsTerminal whether results are shown there as a table, unless a format is asked for
     * @param inPaths any file that stdin is attached to, which no output may overwrite
     * @param outPaths any file that stdout is attached to, which may be no input and no other output
     */
    record StandardStreams(
            InputStream in,
            @Nullable Path inFile,
            OutputStream out,
            boolean outIsTerminal,
            List<Path> inPaths,
            List<Path> outPaths) {}
}
