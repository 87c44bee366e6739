package io.millrace.jobs;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Reject;
import io.millrace.jobs.internal.query.Scope;
import java.util.function.Consumer;

/** Shows the first few unreadable rows. A run that starts over does not show them twice. */
final class UnreadableRows implements Consumer<Reject> {
    private static final int MAX_SHOWN = 5;

    private final RunContext context;
    private final Scope scope;
    private long seen;
    private int shown;

    UnreadableRows(RunContext context, Scope scope) {
        this.context = context;
        this.scope = scope;
    }

    void startOver() {
        seen = 0;
    }

    @Override
    public void accept(Reject reject) {
        if (++seen > shown && shown < MAX_SHOWN) {
            shown++;
            context.report(Diagnostic.of(
                    Diagnostic.Kind.NOTE,
                    scope.name(),
                    Message.of(
                            "{}{}{}: {}",
                            reject.input(),
                            reject.line() == 0 ? "" : ", line " + reject.line(),
                            reject.column().isEmpty() ? "" : ", column " + reject.column(),
                            reject.cause().replace('\n', ' '))));
        }
    }
}
