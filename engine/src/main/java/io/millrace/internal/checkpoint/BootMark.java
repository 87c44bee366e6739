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
 * Shows that a journal still has all the input whose results were published. A run leaves the id of the machine's boot in its directory:
 * while that is still the id, no power has been lost. Whatever drops entries removes the mark first. It is never forced, since a mark
 * that is lost or torn means just what a stale one does.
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

    /** Comes once the sinks hold nothing but results of the journal. */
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
