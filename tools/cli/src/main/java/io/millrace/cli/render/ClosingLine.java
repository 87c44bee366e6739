package io.millrace.cli.render;

import io.millrace.cli.option.Option;
import io.millrace.jobs.JobOutcome;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The line with which a run ends: what became of the rows, and where those are that count in no result. */
public final class ClosingLine {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./+:=,@%-]+");

    private ClosingLine() {}

    /** The line for a run, which may have a directory. */
    public static String of(JobOutcome outcome, @Nullable Path directory, Stopwatch stopwatch) {
        long read = outcome.rows() + outcome.rejected();
        return Messages.count(read, "row") + " read, " + Messages.grouped(outcome.late()) + " late, "
                + Messages.grouped(outcome.rejected()) + " rejected"
                + (outcome.filtered() == 0 ? "" : ", " + Messages.grouped(outcome.filtered()) + " filtered") + "; "
                + Messages.count(outcome.results(), "result")
                + " " + stopwatch.pace(read - outcome.recovered()) + whereabouts(outcome, directory);
    }

    private static String whereabouts(JobOutcome outcome, @Nullable Path directory) {
        List<String> files = outcome.leftOut().stream()
                .flatMap(rows -> Stream.ofNullable(rows.file()))
                .map(Path::toString)
                .toList();
        if (!files.isEmpty()) {
            return ". The rows that were left out are in " + String.join(" and ", files);
        } else if (directory == null || outcome.leftOut().isEmpty()) {
            return "";
        }
        return outcome.leftOut().stream()
                .map(JobOutcome.LeftOut::source)
                .distinct()
                .map(source -> replayCommand(directory, source, outcome))
                .collect(Collectors.joining("; ", ". To write out the rows that were left out: ", ""));
    }

    /** Its files lie beside the directory, since a replay writes nothing inside that. */
    private static String replayCommand(Path directory, String source, JobOutcome outcome) {
        Path stem = directory.normalize().toString().isEmpty()
                        || directory.normalize().endsWith("..")
                ? directory.toAbsolutePath().normalize()
                : directory.normalize();
        return "millrace replay " + quoted(directory.toString()) + (outcome.outputs() == 1 ? " --out /dev/null" : "")
                + (source.isEmpty() ? "" : " --source " + source)
                + outcome.leftOut().stream()
                        .filter(rows -> rows.source().equals(source))
                        .map(rows -> " " + Option.flag(rows.setting()) + " "
                                + quoted(stem + "-" + (source.isEmpty() ? "" : source + ".")
                                        + rows.setting().key() + ".csv"))
                        .collect(Collectors.joining());
    }

    private static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
