package io.millrace.jobs;

import io.millrace.extension.Reject;
import java.util.function.Consumer;

/** Shows the first few unreadable rows. A run that starts over does not show them twice. */
final class UnreadableRows implements Consumer<Reject> {
    private static final int MAX_SHOWN = 5;

    private final RunContext context;

    private long seen;
    private int shown;

    UnreadableRows(RunContext context) {
        this.context = context;
    }

    void startOver() {
        seen = 0;
    }

    @Override
    public void accept(Reject reject) {
        if (++seen > shown && shown < MAX_SHOWN) {
            shown++;
            String place = reject.input()
                    + (reject.line() == 0 ? "" : ", line " + reject.line())
                    + (reject.column().isEmpty() ? "" : ", column " + reject.column());
            context.note("{}: {}", place, reject.cause().replace('\n', ' '));
        }
    }
}
