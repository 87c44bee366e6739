package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.REJECTS;

import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.diagnostic.Setting;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.jobs.internal.query.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Gives late and unreadable rows their sinks. Those for which no file was asked are kept all the same: a journal that is never pruned
 * has them already, and otherwise each kind goes to a {@link SpareFile}.
 */
final class LeftOutRows {
    private static final List<Setting> KINDS = List.of(LATE, REJECTS);

    private final List<Scope> scopes;
    private final Outputs outputs;
    private final RunContext context;
    private final boolean areJournaled;
    private final Map<String, SpareFile> filesBySink = new HashMap<>();
    private final Map<Scope, UnreadableRows> unreadableRows = new HashMap<>();

    /** @param scopes those that the run answers for */
    LeftOutRows(Collection<Scope> scopes, Outputs outputs, RunContext context, boolean areJournaled) {
        this.scopes = List.copyOf(scopes);
        this.outputs = outputs;
        this.context = context;
        this.areJournaled = areJournaled;
    }

    Consumer<Reject> firstUnreadableRows(Scope scope) {
        UnreadableRows shown = unreadableRows.computeIfAbsent(scope, first -> new UnreadableRows(context));
        shown.startOver();
        return shown;
    }

    /** The sink of one kind of a scope's rows. If no file was asked for them, it gives them to {@code shown} too. */
    <T> Sink<T> sink(Scope scope, Setting kind, Consumer<T> shown, Function<RowOutput, Sink<T>> encoding) {
        String name = scope.sink(kind.key());
        return outputs.of(name)
                .map(encoding)
                .orElseGet(() -> filesBySink
                        .computeIfAbsent(name, first -> new SpareFile(scope, kind, context, !areJournaled))
                        .sink(shown, encoding));
    }

    /** Whether the results lack rows for which no file was asked. */
    boolean areAny(Stats stats) {
        boolean lacksPartlyLate =
                stats.partlyLate() > 0 && scopes.stream().noneMatch(scope -> outputs.has(scope.sink(LATE.key())));
        return lacksPartlyLate || !whereabouts(stats).isEmpty();
    }

    List<JobOutcome.LeftOut> whereabouts(Stats stats) {
        List<JobOutcome.LeftOut> places = new ArrayList<>();
        for (Scope scope : scopes) {
            for (Setting kind : KINDS) {
                SpareFile file = filesBySink.get(scope.sink(kind.key()));
                if (file != null && stats.results(scope.sink(kind.key())) > 0) {
                    places.add(new JobOutcome.LeftOut(scope.name(), kind, file.path()));
                }
            }
        }
        return places;
    }
}
