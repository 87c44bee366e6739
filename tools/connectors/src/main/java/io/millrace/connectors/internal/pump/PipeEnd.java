package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of a pipe in a run that has a directory. Its producer may only have died, so the lane stays open until all inputs have ended, and
 * then ends provisionally. A last line that is cut short counts only there. One thread at a time uses it.
 */
final class PipeEnd {
    /** How long an ended pipe holds back the watermark: as long as a TCP sender that has gone. */
    private static final Duration HOLDS_OTHERS_BACK = Duration.ofSeconds(10);

    private final Lane lane;
    private final CutLineFile lastLine;
    private final List<Runnable> held = new ArrayList<>();

    PipeEnd(Lane lane, CutLineFile lastLine) {
        this.lane = lane;
        this.lastLine = lastLine;
    }

    /**
     * Sets aside the line in which the pipe broke off last time, unless it has come again.
     *
     * @param firstNew the text of the first record that the journal lacks, or null if the pipe has ended without one
     */
    void settleEarlierLine(InputPosition journaled, boolean sentAgain, @Nullable String firstNew) throws IOException {
        Reject earlier = lastLine.after(journaled).orElse(null);
        if (earlier != null
                && !(firstNew != null
                        && (sentAgain || (journaled.records == 0 && firstNew.startsWith(earlier.text()))))) {
            RowWriter writer = lane.writer();
            writer.reject(earlier);
            writer.flush();
        }
        lastLine.forget();
    }

    /** Keeps a line that follows the lane's journaled position, and what gives its row or reject at the end. */
    void hold(long line, String text, Runnable publish) throws IOException {
        lastLine.store(lane.position().map(InputPosition::read).orElseGet(() -> new InputPosition(0, 0)), line, text);
        holdRow(publish);
    }

    /** Keeps what gives a row at the end. A followed run has such a row in its own journal, so nothing is stored here. */
    void holdRow(Runnable publish) {
        held.add(publish);
    }

    /** Says that the pipe has ended, while other inputs may go on. */
    void reach() {
        lane.leaveOutAfter(HOLDS_OTHERS_BACK);
    }

    /** Ends the pipes, once every input has ended. The engine takes this back at its next start. */
    static void endAll(Engine engine, List<PipeEnd> pipes) {
        if (!pipes.isEmpty()) {
            engine.beginProvisionalEnd();
            pipes.forEach(pipe -> pipe.held.forEach(Runnable::run));
            pipes.forEach(pipe -> pipe.lane.end());
        }
    }
}
