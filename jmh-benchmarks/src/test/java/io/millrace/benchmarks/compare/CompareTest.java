package io.millrace.benchmarks.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.benchmarks.flink.Layout;
import io.millrace.benchmarks.jet.JetBars;
import io.millrace.benchmarks.jet.JetJob;
import io.millrace.benchmarks.jet.JetRolling;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.millrace.MillraceRolling;
import io.millrace.benchmarks.millrace.MillraceSettings;
import io.millrace.benchmarks.millrace.SymbolForm;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Timing;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.benchmarks.rig.TrialException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompareTest {
    private static final Workload SMALL = new Tumbling("small", Trades.withKeys(3_000), Duration.ofSeconds(1));

    static Stream<Arguments> entrants() {
        Trades trades = Trades.withKeys(1_000);
        return Stream.of(
                        SMALL,
                        new Sliding(trades, Duration.ofSeconds(3), Duration.ofSeconds(1)),
                        // A gap below the disorder, so that rows also bridge sessions.
                        new Sessions(trades, Duration.ofMillis(30)),
                        // So many ranks, of so few trades each, that volumes tie.
                        new Top(Trades.withKeys(10_000), Duration.ofSeconds(1), 500),
                        new Filtered(1_023, Duration.ofSeconds(1)),
                        new AsOf(trades),
                        new Markouts(
                                trades, List.of(Duration.ofMillis(20), Duration.ofSeconds(1), Duration.ofSeconds(3))),
                        new RollingColumns(trades))
                .flatMap(workload -> workload.entrants().stream()
                        .filter(entrant -> entrant.journal() != Entrant.Journal.DISK)
                        // Layouts differ alike for every query, and each takes a cluster's start-up.
                        .filter(entrant -> workload.equals(SMALL)
                                || ((workload instanceof AsOf || workload instanceof RollingColumns)
                                        && entrant.configuration().equals(Layout.CHAINED.description()))
                                || entrant.contender() == Contender.MILLRACE
                                || entrant.configuration().equals("two threads")
                                || entrant.configuration().endsWith(Layout.TWO_TASKS.description()))
                        .map(entrant ->
                                Arguments.argumentSet(workload.name() + " " + entrant.id(), workload, entrant)));
    }

    @ParameterizedTest
    @MethodSource("entrants")
    void everyEntrantGivesTheReferenceChecksum(Workload workload, Entrant entrant, @TempDir Path directory)
            throws Exception {
        Duration forEver = Duration.ofDays(1);
        Run run = Run.of(entrant.job(), new Feed(workload.lapRows(), 60_000, forEver, forEver), directory);

        assertThat(run.rows()).isEqualTo(60_000);
        assertThat(run.timing().rows()).isEqualTo(30_000);
        assertThat(run.checksum()).isEqualTo(workload.answeredBy(entrant).referenceChecksum(60_000));
        assertThat(run.journalBytesPerRow() > 0).isEqualTo(entrant.contender() == Contender.MILLRACE);
        assertThat(Run.parse(run.toLine())).isEqualTo(run);
    }

    /** With many keys the 20 rows reach further back than the 10 s, and with few it is the other way round. */
    @ParameterizedTest
    @ValueSource(ints = {300, 10_000})
    void rollingFramesDropOldTradesAsTheReferenceDoes(int keys, @TempDir Path directory) throws Exception {
        Trades trades = Trades.withKeys(keys);
        long expected = new RollingReference(trades, Duration.ofSeconds(7)).checksum(400_000);
        Duration forEver = Duration.ofDays(1);

        for (Job job : List.of(
                new MillraceJob(trades, new MillraceRolling(), MillraceSettings.production(SymbolForm.HEADLINE)),
                new JetJob(trades, new JetRolling(), 1))) {
            assertThat(job.run(new Feed(10_000, 400_000, forEver, forEver), directory))
                    .isEqualTo(expected);
        }
    }

    @Test
    void filterPassesThreeTradesInFour() {
        Trades trades = Trades.withSkewedKeys(1_023);

        assertThat(LongStream.range(0, 100_000)
                        .filter(row -> Trades.size(trades.draw(row)) >= Filtered.MIN_SIZE)
                        .count())
                .isBetween(74_000L, 76_000L);
    }

    @Test
    void warmUpLastsItsRowsEvenIfItsTimeIsUp() {
        Feed feed = new Feed(10_000, 620_000, Long.MAX_VALUE, Duration.ZERO, Duration.ZERO);
        while (feed.claim() != Feed.END) {
            assertThat(feed.rows()).isLessThanOrEqualTo(630_000);
        }

        assertThat(feed.rows() - feed.timing().rows()).isEqualTo(620_000);
    }

    @Test
    void jetWarmsUpForAWholeSlidingWindow() {
        Workload sliding = Workload.named("sliding");

        assertThat(sliding.entrants())
                .filteredOn(entrant -> entrant.contender() == Contender.JET)
                .extracting(sliding::rowsToFillState)
                .containsExactly(600_000L, 600_000L);
    }

    @Test
    void tableSetsMillracesVariantsAgainstItsHeadline(@TempDir Path directory) {
        Entrant text = new Entrant(Contender.MILLRACE, "text", Entrant.Journal.FASTEST, false, (feed, path) -> 0);
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 80),
                        new Score(text, List.of(measurement(60))),
                        score(Contender.MILLRACE, Entrant.Journal.DISK, 40)));

        assertThat(Report.table(standings, new Storage(directory, Optional.of(directory))))
                .containsIgnoringWhitespaces("text / any 0.75", "on disk / on tmpfs 0.50", "journal B/row", "12.5");
    }

    @Test
    void onlyPicksTheEntrantsWithEveryNameInTheirTitle(@TempDir Path directory) {
        Options options = Options.parse(List.of("--quick", "--only", "Millrace", "--only", "disk"));
        Workload workload = Workload.named("rolling");

        assertThat(options.entrants(workload, new Storage(directory, Optional.of(directory))))
                .singleElement()
                .matches(entrant -> entrant.journal() == Entrant.Journal.DISK)
                .matches(entrant -> options.alwaysRuns(workload, entrant, 2));
    }

    @Test
    void aQuickRunHasMillracesVariantsOnTumblingAlone(@TempDir Path directory) {
        Storage storage = new Storage(directory, Optional.of(directory));
        Options quick = Options.parse(List.of("--quick"));
        Workload tumbling = Workload.named("tumbling");
        Workload top = Workload.named("top");

        assertThat(quick.entrants(tumbling, storage))
                .filteredOn(entrant -> entrant.contender() == Contender.MILLRACE)
                .hasSize(5);
        assertThat(quick.entrants(top, storage)).hasSize(6).allMatch(Entrant::competes);
        assertThat(Options.parse(List.of()).entrants(top, storage)).hasSameSizeAs(top.entrants());
    }

    @Test
    void aQuickRunKeepsEachOfFlinksConfigurationsThatCanBeItsBest(@TempDir Path directory) {
        Storage storage = new Storage(directory, Optional.of(directory));
        Options quick = Options.parse(List.of("--quick"));

        for (Workload workload : Workload.all()) {
            assertThat(quick.entrants(workload, storage))
                    .filteredOn(entrant -> entrant.contender() == Contender.FLINK)
                    .extracting(Entrant::configuration)
                    .isEqualTo(
                            workload.name().equals("sliding")
                                    ? List.of("SQL, parallelism 2")
                                    : List.of("parallelism 1, chained", "parallelism 2"));
        }
    }

    @Test
    void everyConfigurationOfTheFasterPeerGoesOnToTheLaterRounds() {
        List<Score> scores = Workload.named("top").entrants().stream()
                .map(entrant -> {
                    long rows = entrant.configuration().equals("one thread") ? 2 : 1;
                    return new Score(entrant, List.of(new Measurement(new Timing(rows, 1, 0), 0)));
                })
                .toList();
        Standings standings = new Standings("top", scores);

        assertThat(scores)
                .filteredOn(score -> score.entrant().contender() != Contender.MILLRACE)
                .filteredOn(standings::decidesRatio)
                .extracting(score -> score.entrant().configuration())
                .containsExactly("one thread", "two threads");
    }

    @Test
    void afterTheFirstQuickRoundOnlyMillraceOnTumblingRunsWhateverItDecides() {
        Options options = Options.parse(List.of("--quick"));

        for (Workload workload : Workload.all()) {
            for (Entrant entrant : workload.entrants()) {
                assertThat(options.alwaysRuns(workload, entrant, 1)).isTrue();
                assertThat(options.alwaysRuns(workload, entrant, 2))
                        .isEqualTo(workload.name().equals("tumbling") && entrant.contender() == Contender.MILLRACE);
            }
        }
    }

    /** With three keys and a gap of three rows, some trades come exactly one gap after the last of their key. */
    @Test
    void jetKeepsApartSessionsThatOnlyTouch(@TempDir Path directory) throws Exception {
        Sessions touching = new Sessions(Trades.withKeys(3), Duration.ofNanos(3 * Trades.STEP_NANOS));
        Job job = new JetJob(touching.trades(), JetBars.session(touching.gap()), 1);
        Duration forEver = Duration.ofDays(1);

        Run run = Run.of(job, new Feed(touching.lapRows(), 60_000, forEver, forEver), directory);

        assertThat(run.checksum()).isEqualTo(touching.referenceChecksum(60_000));
    }

    @ParameterizedTest
    @CsvSource({"10, 20, (Jet) 4.00", "40, 20, (Flink) 2.00"})
    void tableSetsMillraceAgainstTheFasterPeer(long flink, long jet, String ratio, @TempDir Path directory) {
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 80),
                        score(Contender.FLINK, Entrant.Journal.NONE, flink),
                        score(Contender.JET, Entrant.Journal.NONE, 1),
                        score(Contender.JET, Entrant.Journal.NONE, jet)));

        assertThat(Report.table(standings, new Storage(directory, Optional.empty())))
                .containsIgnoringWhitespaces("Millrace / the faster peer " + ratio);
        assertThat(Report.json(List.of(standings))).contains("\"jet\": 20");
    }

    @Test
    void runWithOtherResultsFails() {
        Run run = new Run(20_000, SMALL.referenceChecksum(19_999), Timing.NONE, 0);

        assertThatThrownBy(() -> run.checkedTiming(SMALL, "Flink"))
                .isInstanceOf(TrialException.class)
                .hasMessageContaining("Flink gave wrong results for small");
    }

    @Test
    void jsonHasTheMedianOfEachContendersBestConfiguration() {
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 90, 10, 20),
                        score(Contender.MILLRACE, Entrant.Journal.DISK, 99),
                        score(Contender.FLINK, Entrant.Journal.NONE, 3),
                        score(Contender.FLINK, Entrant.Journal.NONE, 4, 6)));

        assertThat(Report.json(List.of(standings))).isEqualToIgnoringWhitespace("""
                [{"workload": "small", "millrace": 20, "flink": 5, "jet": null}]""");
    }

    @Test
    void oneLuckyRoundMayStandForAPeerButNotForMillrace() {
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 55),
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 60, 40, 50),
                        score(Contender.JET, Entrant.Journal.NONE, 25),
                        score(Contender.JET, Entrant.Journal.NONE, 30, 10, 20)));

        assertThat(Report.json(List.of(standings))).contains("\"millrace\": 50", "\"jet\": 25");
    }

    @Test
    void allThatMayStandForMillraceOrTheFasterPeerKeepRunning() {
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 55),
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 60),
                        score(Contender.MILLRACE, Entrant.Journal.DISK, 99),
                        score(Contender.FLINK, Entrant.Journal.NONE, 20),
                        score(Contender.JET, Entrant.Journal.NONE, 10),
                        score(Contender.JET, Entrant.Journal.NONE, 30)));

        assertThat(standings.scores())
                .map(standings::decidesRatio)
                .containsExactly(true, true, false, false, true, true);
    }

    @Test
    void runWithoutCheckpointsGivesARatioAndNeverStandsForMillrace(@TempDir Path directory) {
        Entrant unchecked = Workload.named("many-keys").entrants().stream()
                .filter(entrant -> entrant.configuration().equals(Entrant.NO_CHECKPOINTS))
                .findFirst()
                .orElseThrow();
        Standings standings = new Standings(
                "many-keys",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 80),
                        new Score(unchecked, List.of(measurement(100)))));

        assertThat(Report.table(standings, new Storage(directory, Optional.empty())))
                .containsIgnoringWhitespaces("Millrace / itself with no checkpoints 0.80");
        assertThat(Report.json(List.of(standings))).contains("\"millrace\": 80");
    }

    @Test
    void chartHasABarAndAWhiskerForEachContendersBestConfiguration() {
        Standings standings = new Standings(
                "small",
                List.of(
                        score(Contender.MILLRACE, Entrant.Journal.FASTEST, 30_000_000, 10_000_000, 15_000_000),
                        score(Contender.MILLRACE, Entrant.Journal.DISK, 99_000_000),
                        score(Contender.FLINK, Entrant.Journal.NONE, 234_000)));

        // The axis runs from 0 at y = 405 to 30 million at y = 85.
        assertThat(Chart.of(List.of(standings)))
                .contains(
                        ">small<",
                        ">Flink<",
                        ">0.23<",
                        ">30<",
                        "y='245.0' width='27.0' height='160.0'",
                        " 85.0h10m-5 0V298.3")
                .doesNotContain(">Jet<", ">99<", "NaN");
    }

    @Test
    void roundsChangeNothingElseOfTheEffort() {
        Effort quick = Effort.QUICK;
        assertThat(Options.parse(List.of("--rounds", "3", "--quick")).effort())
                .isEqualTo(new Effort(3, quick.openRounds(), quick.warmUp(), quick.timed()));
        assertThat(Options.parse(List.of()).effort()).isEqualTo(Effort.FULL);
    }

    @Test
    void badArgumentsAreRefusedBeforeAnyRun(@TempDir Path directory) {
        assertThatThrownBy(() -> Options.parse(List.of("--rounds", "0"))).hasMessageContaining("from 1 to 99");
        assertThatThrownBy(() -> Options.parse(List.of("--plot"))).hasMessageContaining("--plot needs the name");
        assertThatThrownBy(() -> Options.parse(List.of("--only"))).hasMessageContaining("--only needs a part");
        assertThatThrownBy(() -> Options.parse(List.of("tumble"))).hasMessageContaining("tumbling, many-keys");
        assertThatThrownBy(() -> Options.parse(List.of("--fast"))).hasMessageContaining("no option --fast");
        assertThatThrownBy(() -> Options.parse(List.of("--json", "--quick"))).hasMessageContaining("needs the name");
        assertThatThrownBy(() -> Options.parse(
                        List.of("--json", directory.resolve("no/such.json").toString())))
                .hasMessageContaining("Cannot write");
    }

    private static Score score(Contender contender, Entrant.Journal journal, long... rowsPerSecond) {
        return new Score(
                new Entrant(contender, "any", journal, journal != Entrant.Journal.DISK, (feed, directory) -> 0),
                LongStream.of(rowsPerSecond).mapToObj(CompareTest::measurement).toList());
    }

    private static Measurement measurement(long rowsPerSecond) {
        return new Measurement(new Timing(rowsPerSecond, 1_000_000_000, 0), 12.5);
    }
}
