package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;

/**
 * A file that proves that no power was lost since the last run, so that the journal still has all the input whose results were published.
 * It holds the id of the machine's boot. Whatever drops journal entries removes it first. It is never forced to disk, since a lost or torn
 * file has the same meaning as one from an earlier boot.
 */
public final class BootMark {
    private static final byte[] THIS_BOOT = bootId().getBytes(StandardCharsets.UTF_8);

    private BootMark() {}

    /** Empty if the system does not tell. */
    private static String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
        } catch (IOException notLinux) {
            return ProcessHandle.of(1)
                    .flatMap(first -> first.info().startInstant())
                    .map(Instant::toString)
                    .orElse("");
        }
    }

    /** Whether the mark is there, and of this boot. */
    public static boolean isSet(RunDirectory directory) {
        try {
            return THIS_BOOT.length > 0 && Arrays.equals(Files.readAllBytes(directory.bootMark()), THIS_BOOT);
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw cannot("read", directory, e);
        }
    }

    /** Writes the mark. Call it only once every result that the sinks hold comes from the journal. */
    public static void set(RunDirectory directory) {
        try {
            if (!isSet(directory)) {
                Files.write(directory.bootMark(), THIS_BOOT);
            }
        } catch (IOException e) {
            throw cannot("write", directory, e);
        }
    }

    public static void remove(RunDirectory directory) {
        try {
            Files.deleteIfExists(directory.bootMark());
        } catch (IOException e) {
            throw cannot("remove", directory, e);
        }
    }

    private static MillraceException cannot(String verb, RunDirectory directory, IOException cause) {
        return new MillraceException(
                "Cannot " + verb + " " + directory.bootMark() + " (" + cause
                        + "). Check the disk and the permissions, then run again.",
                cause);
    }
}
