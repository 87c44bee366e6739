package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.millrace.SymbolForm;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes standings as a table for people, and as JSON. */
final class Report {
    private static final double MILLION = 1e6;

    private Report() {}

    static String heading(Storage storage) {
        return String.format(
                Locale.ROOT,
                "Millions of rows a second, on %d CPUs and Java %s. * marks each contender's best configuration.%n%s%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                storage.tmpfs()
                        .map(path -> "Headline journals are on tmpfs (" + path + "). The peers keep no journal.")
                        .orElse("There is no tmpfs with room, so journals are on disk. The peers keep no journal."));
    }

    static String table(Standings standings, Storage storage) {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "%n%-46s %7s %7s %7s %7s %13s %14s%n",
                standings.workload(),
                "median",
                "least",
                "most",
                "rounds",
                "heap B/row",
                "journal B/row"));
        for (Score score : standings.scores()) {
            table.append(String.format(
                    Locale.ROOT,
                    "%s %-44s %7.2f %7.2f %7.2f %7d %13.4f %14s%n",
                    standings.isBest(score) ? "*" : " ",
                    score.entrant().title(storage),
                    score.medianRowsPerSecond() / MILLION,
                    score.leastRowsPerSecond() / MILLION,
                    score.mostRowsPerSecond() / MILLION,
                    score.rounds().size(),
                    score.bytesPerRow(),
                    journalBytes(score)));
        }
        standings.best(Contender.MILLRACE).ifPresent(millrace -> table.append(ratios(standings, millrace)));
        return table.toString();
    }

    private static String journalBytes(Score score) {
        return score.entrant().journal() == Entrant.Journal.NONE
                ? "-"
                : String.format(Locale.ROOT, "%.1f", score.journalBytesPerRow());
    }

    private static String ratios(Standings standings, Score millrace) {
        Stream<String> toOthers = EnumSet.complementOf(EnumSet.of(Contender.MILLRACE)).stream()
                .flatMap(other -> standings.best(other).stream())
                .map(other -> ratio(
                        millrace,
                        other,
                        "Millrace / " + other.entrant().contender().title()));
        Stream<String> toFasterPeer = standings.fasterPeer().stream()
                .map(peer -> ratio(
                        millrace,
                        peer,
                        "Millrace / the faster peer ("
                                + peer.entrant().contender().title() + ")"));
        // The variants have no collector thread, so they stand against the arrays without one.
        Score plain = ofForm(standings, SymbolForm.HEADLINE)
                .filter(score -> score.entrant().competes())
                .findFirst()
                .orElse(millrace);
        Stream<String> toItself = standings.scores().stream()
                .filter(score -> !score.entrant().competes())
                .map(variant -> ratioOfVariant(plain, variant));
        // Both set each row's columns one by one, so they differ in the symbols alone.
        Stream<String> textToHandles = ofForm(standings, SymbolForm.TEXT)
                .flatMap(text -> ofForm(standings, SymbolForm.HANDLES)
                        .map(handles -> ratio(text, handles, "Millrace, text / handles")));
        return Stream.of(toOthers, toFasterPeer, toItself, textToHandles)
                .flatMap(lines -> lines)
                .collect(Collectors.joining());
    }

    private static Stream<Score> ofForm(Standings standings, SymbolForm form) {
        return standings.scores().stream()
                .filter(score -> score.entrant().configuration().equals(form.description()));
    }

    /** Sets one of Millrace's other entrants against its headline. */
    private static String ratioOfVariant(Score headline, Score variant) {
        String configuration = variant.entrant().configuration();
        if (configuration.equals(Entrant.NO_CHECKPOINTS) || configuration.equals(Entrant.PLAIN_AS_OF)) {
            return ratio(headline, variant, "Millrace / itself with " + configuration);
        }
        if (variant.entrant().journal() == Entrant.Journal.DISK) {
            return ratio(variant, headline, "Millrace, journal on disk / on tmpfs");
        }
        return ratio(
                variant,
                headline,
                "Millrace, " + configuration + " / " + headline.entrant().configuration());
    }

    private static String ratio(Score score, Score other, String title) {
        return String.format(
                Locale.ROOT, "  %-44s %7.2f%n", title, score.medianRowsPerSecond() / other.medianRowsPerSecond());
    }

    /** A list with an object for each workload, of each contender's median in rows a second, or null. */
    static String json(List<Standings> all) {
        return all.stream().map(Report::jsonObject).collect(Collectors.joining(",\n  ", "[\n  ", "\n]\n"));
    }

    private static String jsonObject(Standings standings) {
        StringJoiner object = new StringJoiner(", ", "{", "}")
                .add(String.format(Locale.ROOT, "\"workload\": \"%s\"", standings.workload()));
        for (Contender contender : Contender.values()) {
            String rate = standings
                    .best(contender)
                    .map(score -> String.format(Locale.ROOT, "%.0f", score.medianRowsPerSecond()))
                    .orElse("null");
            object.add(String.format(Locale.ROOT, "\"%s\": %s", contender.jsonName(), rate));
        }
        return object.toString();
    }
}
