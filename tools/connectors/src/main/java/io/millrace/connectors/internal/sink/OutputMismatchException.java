package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.kafka.KafkaTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An output is not as a run left it, or holds other results than the journal gives. It has not been touched. */
public final class OutputMismatchException extends IOException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Path damagedFile;

    private OutputMismatchException(String message, @Nullable Path damagedFile) {
        super(message);
        this.damagedFile = damagedFile;
    }

    static OutputMismatchException damaged(Path file, String fault, long writtenBytes) {
        return new OutputMismatchException(
                file + " " + fault + ", but the run had written " + writtenBytes
                        + " bytes to it. Put it back as the run left it.",
                file);
    }

    static OutputMismatchException disturbed(Path file, String fault) {
        return new OutputMismatchException(
                file + " " + fault
                        + " while the job was writing it, so the job has stopped. The journal has all its input. Put the file back as the run left it.",
                file);
    }

    /** @param given the line that the journal gives in that place, or null if it gives no more */
    static OutputMismatchException otherResults(Path file, long offset, String published, @Nullable String given) {
        return new OutputMismatchException(
                "The journal now gives other results than " + file
                        + " has, so the job or the file has changed. The first is after byte " + offset
                        + ": the file has '" + published + "', and the job gives "
                        + (given == null ? "no more" : "'" + given + "'")
                        + ". The file is left as it is. Resume with the job as it was; or, to replace its results from there on, keep a copy, run 'truncate -s "
                        + offset + " " + file + "' and start again.",
                null);
    }

    static OutputMismatchException wasNoFile(Path file, long results) {
        return new OutputMismatchException(
                file + " would lack the rows so far (" + results + "), which did not go to a file. Resume without"
                        + " it; a replay writes them all.",
                null);
    }

    static OutputMismatchException wasNotThisTopic(KafkaTopic topic, long results) {
        return new OutputMismatchException(
                topic + " would lack the rows so far (" + results + "), which went elsewhere. Resume with the output"
                        + " that the run had; a replay writes them all.",
                null);
    }

    static OutputMismatchException wasTopic() {
        return new OutputMismatchException(
                "The results have gone to a Kafka topic so far, which would be left incomplete. Resume with the same"
                        + " --out.",
                null);
    }

    static OutputMismatchException wasFile() {
        return new OutputMismatchException(
                "An output has gone to a file so far, which would be left incomplete. Resume with every file that the"
                        + " run had (--out, --late, --rejects).",
                null);
    }

    /** The file that is missing, cut short or changed, if that is the fault. A replay into it lets the run resume. */
    public Optional<Path> damagedFile() {
        return Optional.ofNullable(damagedFile);
    }
}
