package io.millrace.cli;

import io.millrace.Stats;
import io.millrace.connectors.RowOutput;
import io.millrace.extension.Sink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the late and unreadable rows for which no file was asked, and says where they are. A journal that is never pruned has them
 * already. Otherwise each kind goes to a {@link SpareFile}.
 */
final class LeftOutRows {
    /** The kinds, which are named like their options and their sinks. */
    private static final List<String> KINDS = List.of(LateRows.SINK, UnreadableRows.SINK);

    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./+:=,@%-]+");

    private final Job job;
    private final Outputs outputs;
    private final Messages messages;
    private final Map<String, SpareFile> filesBySink = new HashMap<>();
    private @Nullable Path directory;
    private boolean isReplay;

    LeftOutRows(Job job, Outputs outputs, Messages messages) {
        this.job = job;
        this.outputs = outputs;
        this.messages = messages;
    }

    /** Says that the journal of a run's directory will keep all its rows. */
    void areJournaledIn(Path runDirectory) {
        directory = runDirectory;
    }

    /** Likewise, for a journal that is being replayed. */
    void areReplayedFrom(Path runDirectory) {
        directory = runDirectory;
        isReplay = true;
    }

    /** The sink of one kind of a scope's rows. It gives them to {@code shown} too. */
    <T> Sink<T> sink(Scope scope, String kind, Sink<T> shown, Function<RowOutput, Sink<T>> encoding) {
        if (directory != null) {
            return shown;
        }
        String what = scope.mark(kind.equals(LateRows.SINK) ? "Late rows" : "Unreadable rows");
        return filesBySink
                .computeIfAbsent(scope.sink(kind), sink -> new SpareFile(kind, what, messages))
                .sink(shown, encoding);
    }

    /** Whether the results lack rows for which no file was asked. */
    boolean areAny(Stats stats) {
        boolean lacksPartlyLate =
                stats.partlyLate() > 0 && scopes().noneMatch(scope -> outputs.has(scope.sink(LateRows.SINK)));
        return lacksPartlyLate
                || scopes().anyMatch(scope -> !kindsLeftOut(scope, stats).isEmpty());
    }

    /** A replay can write such rows of only one scope at a time, and then answers for no other. */
    private Stream<Scope> scopes() {
        boolean isForOne = isReplay && job.scopes().keySet().stream().anyMatch(this::hasFile);
        return job.scopes().keySet().stream().filter(scope -> !isForOne || hasFile(scope));
    }

    private boolean hasFile(Scope scope) {
        return KINDS.stream().map(scope::sink).anyMatch(outputs::has);
    }

    private List<String> kindsLeftOut(Scope scope, Stats stats) {
        return KINDS.stream()
                .filter(kind -> !outputs.has(scope.sink(kind)) && stats.results(scope.sink(kind)) > 0)
                .toList();
    }

    /** The end of the closing line, which is empty if no rows were left out. */
    String whereabouts(Stats stats) {
        List<String> places = new ArrayList<>();
        scopes().forEach(scope -> {
            List<String> kinds = kindsLeftOut(scope, stats);
            if (directory != null && !kinds.isEmpty()) {
                places.add(replayCommand(directory, scope, kinds));
            }
            kinds.stream()
                    .map(kind -> filesBySink.get(scope.sink(kind)))
                    .flatMap(file -> file == null ? Stream.empty() : file.path().stream())
                    .forEach(path -> places.add(path.toString()));
        });
        if (places.isEmpty()) {
            return "";
        }
        return directory == null
                ? ". The rows that were left out are in " + String.join(" and ", places)
                : ". To write out the rows that were left out: " + String.join("; ", places);
    }

    /** Its files lie beside the directory, since a replay writes nothing inside that. */
    private String replayCommand(Path runDirectory, Scope scope, List<String> kinds) {
        String source = scope.equals(Scope.JOB) ? "" : " --source " + scope.name();
        Path stem = runDirectory.normalize().toString().isEmpty()
                        || runDirectory.normalize().endsWith("..")
                ? runDirectory.toAbsolutePath().normalize()
                : runDirectory.normalize();
        return "millrace replay " + quoted(runDirectory.toString())
                + (job.query().results().size() == 1 ? " --out /dev/null" : "") + source
                + kinds.stream()
                        .map(kind -> " --" + kind + " " + quoted(stem + "-" + scope.sink(kind) + ".csv"))
                        .collect(Collectors.joining());
    }

    private static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
