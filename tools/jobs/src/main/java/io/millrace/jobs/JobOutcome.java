package io.millrace.jobs;

import io.millrace.diagnostic.Setting;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended. Its counts include earlier runs in the same directory.
 *
 * @param ending why it ended
 * @param rows how many rows its sources gave
 * @param late how many of those were set aside as late
 * @param rejected how many pieces of input could not be read as rows
 * @param filtered how many rows a job with a calendar left out, as lying outside its hours or failing a condition
 * @param results how many results its outputs have
 * @param recovered how many of the rows and rejected pieces earlier runs had read
 * @param outputs how many of the query's results the job writes
 * @param lacksRows whether the results lack late or unreadable rows for which no file was asked
 * @param leftOut where such rows are
 */
public record JobOutcome(
        Ending ending,
        long rows,
        long late,
        long rejected,
        long filtered,
        long results,
        long recovered,
        int outputs,
        boolean lacksRows,
        List<LeftOut> leftOut) {
    /** Why a run ended. */
    public enum Ending {
        /** Its input has ended, and all results are written. */
        FINISHED,
        /** It was asked to stop. With a directory, the same job goes on from there. */
        STOPPED,
        /** It had finished in its directory before, so it did nothing, and its counts are 0. */
        FINISHED_EARLIER,
        /** It was stopped before it took any input, or is a replay that was stopped. Its counts are 0. */
        ABANDONED
    }

    /**
     * Rows that count in no result, and for which no file was asked.
     *
     * @param source whose they are, or empty if the job's sources share them
     * @param setting the one that names a file for such rows: late ones, or unreadable ones
     * @param file the file that was made for them. Without one they are in the journal, and a replay with that setting writes them out.
     */
    public record LeftOut(
            String source, Setting setting, @Nullable Path file) {}

    static JobOutcome without(Ending ending) {
        return new JobOutcome(ending, 0, 0, 0, 0, 0, 0, 0, false, List.of());
    }
}
