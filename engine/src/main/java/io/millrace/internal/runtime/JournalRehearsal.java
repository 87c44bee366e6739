package io.millrace.internal.runtime;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.IoUtil;

/** Writes a journal in a temporary directory, so that a takeover does not wait the second that Chronicle takes to load. */
final class JournalRehearsal {
    private static boolean isDone;

    private JournalRehearsal() {}

    /** If it fails, the takeover is only slower. */
    static synchronized void runOnce() {
        if (isDone) {
            return;
        }
        isDone = true;
        try {
            Path scratch = Files.createTempDirectory("millrace-rehearsal-");
            try {
                // The second writer finds a journal, as at a takeover.
                write(scratch);
                write(scratch);
            } finally {
                IoUtil.delete(scratch.toFile(), /* ignoreFailures= */ true);
            }
        } catch (IOException | JournalException e) {
            System.getLogger("io.millrace").log(System.Logger.Level.DEBUG, "Cannot rehearse writing a journal.", e);
        }
    }

    private static void write(Path scratch) {
        JournalSettings settings =
                new JournalSettings(JournalSettings.defaults().rollBytes(), 0);
        try (DirectoryLock lock = DirectoryLock.acquire(scratch);
                NativeBuffer payload = new NativeBuffer(MemoryBudget.unlimited().account("rehearsal"), Long.BYTES);
                JournalWriter writer = JournalWriter.openAfterReading(
                        lock, scratch.resolve("journal"), settings, Disk.REAL, () -> new byte[0])) {
            writer.append(0, payload.address(), Long.BYTES);
            writer.prepareNext();
        }
    }
}
