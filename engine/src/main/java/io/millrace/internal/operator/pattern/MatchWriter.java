package io.millrace.internal.operator.pattern;

import io.millrace.extension.MatchMapper;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/** Builds the result of a match, with the user's function or as a {@link MatchSummary}, and emits it. */
final class MatchWriter {
    private final MatchSummary summary;
    private final @Nullable MatchMapper mapper;
    private final MatchView view;
    private final RowFiller filler;
    private final long result;
    private final OperatorOutput out;

    MatchWriter(OperatorContext context, PatternOperation pattern, MatchView view) {
        MatchRules.Selection selection = pattern.rules.selection();
        summary = pattern.summary;
        mapper = selection == null ? null : selection.mapper().forWorker();
        this.view = view;
        filler = new RowFiller(context.node().layout(), 1);
        result = context.scratch(context.node().layout().paddedBytes());
        out = context.out();
    }

    /** This worker's instance of the user's function, if there is one. */
    @Nullable
    MatchMapper mapper() {
        return mapper;
    }

    void emit(long match, long time) {
        if (mapper == null) {
            summary.write(match, result);
            out.emit(result, time, Kind.RESULT);
            return;
        }
        filler.clear();
        try {
            mapper.map(view.wrap(match, -1), filler);
        } finally {
            view.release();
        }
        filler.end();

        out.emit(filler.batch(), 0, time, Kind.RESULT);
    }
}
