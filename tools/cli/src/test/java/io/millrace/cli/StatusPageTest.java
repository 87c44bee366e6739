package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The status page of real processes, as Chromium shows it. The jobs that take seconds to go wrong start first, and are looked at last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String ENTER = "\uE007";
    private static final String LEFT = "\uE012";

    /** With an idle time, a feed that a slow test leaves quiet does not stall. */
    private static final String LIVE = "--every 1m --out-of-order 0s --idle 1h";

    private static final int LAST = Order.DEFAULT + 1;

    /** Two closed minutes, and a trade in a third that stays open. */
    private static final String TRADES = """
            time,symbol,price,size
            2025-01-06T09:00:01Z,%1$s,10,1
            2025-01-06T09:00:02Z,%1$s,14,2
            2025-01-06T09:00:03Z,ACME,50,9000
            2025-01-06T09:01:51Z,%1$s,13,1000
            2025-01-06T09:01:52Z,%1$s,15,500
            2025-01-06T09:01:53Z,%1$s,11,500
            2025-01-06T09:01:54Z,ACME,51,1000
            2025-01-06T09:01:55Z,ZINC,7,4000
            2025-01-06T09:02:01Z,%1$s,12,777
            """.formatted(MARKUP);

    /** Whether a canvas has pixels in the blue of a series, which no axis or grid line has. */
    private static final String HAS_A_SERIES = "element.width > 0 && element.getContext('2d')"
            + ".getImageData(0, 0, element.width, element.height).data"
            + ".some((red, i, data) => i % 4 == 0 && data[i + 3] > 128 && data[i + 2] > red + 100)";

    private static final ScheduledExecutorService CLOCK = Executors.newSingleThreadScheduledExecutor();
    private static final List<Child> CHILDREN = new ArrayList<>();

    @TempDir
    static Path dir;

    private static Browser browser;
    private static Future<?> trading;
    private static Child starved;
    private static Child blocked;
    private static Child stuck;

    @BeforeAll
    static void startBrowserAndSlowJobs() throws Exception {
        browser = Browser.start(dir);
        Broker broker = Broker.shared();
        String trades = broker.create("page-trades", 1);
        String quotes = broker.create("page-quotes", 1);
        broker.send("page-quotes", 0, quote("09:00:00"));
        trading = CLOCK.scheduleWithFixedDelay(StatusPageTest::trade, 0, 500, TimeUnit.MILLISECONDS);
        starved = start("asof", trades, quotes, "--out-of-order 0s");
        // Nobody reads its stdout, and these bars are more than a pipe holds.
        String flood = HttpTest.HEADER + newSymbols(0, 1200) + "2025-01-06T09:01:00Z,ACME,1,1\n".repeat(3);
        blocked = start("bars -", LIVE);
        stuck = start("bars -", LIVE);
        send(blocked, flood);
        send(stuck, flood);
    }

    @AfterAll
    static void closeAll() {
        CLOCK.shutdown();
        CHILDREN.forEach(Child::close);
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void barsAreShownAsCandlesWithThePlanTheChartsAndAKeysState() throws IOException {
        try (Child child = start("bars -", LIVE)) {
            send(child, TRADES);
            URI page = open(child);

            browser.awaitTexts("#state", "running");
            browser.awaitTexts(".symbol", MARKUP);
            browser.await(() -> browser.each(".candle", "element.classList"), "candle up", "candle down");
            browser.awaitTexts(".readout dd", "2025-01-06 09:01:00", "13", "15", "11", "11", "2,000", "13");
            browser.type(".candles input", "zin");
            browser.await(() -> browser.each("#symbols option", "element.value"), "ZINC");
            browser.type(".candles input", ENTER);
            browser.awaitTexts(".readout dd", "2025-01-06 09:01:00", "7", "7", "7", "7", "4,000", "7");

            browser.awaitTexts(".step .kind", "source", "window", "sort", "sink");
            browser.awaitTexts(".step .rows", "9 out", "9 in · 5 out", "5 in · 5 out", "5 in");
            assertThat(browser.texts(".edge")).hasSize(3);
            browser.click("#asides");
            assertThat(browser.texts(".step.aside .name")).contains("late", "rejects");

            browser.await(() -> browser.each(".chart canvas", HAS_A_SERIES), "true", "true", "true");

            browser.type("#key-fields input", MARKUP + ENTER);
            awaitText("#answer", "volume777");
            assertCleanAndLocal(page);
        }
    }

    @Test
    void updatesKeepTheChosenCandleAndASelectionUntilTheJobFinishes() throws IOException {
        try (Child child = start("bars -", LIVE)) {
            send(child, TRADES);
            URI page = open(child);
            browser.awaitTexts(".symbol", MARKUP);
            awaitText("#figures", "Rows in9");
            browser.type(".candles svg", LEFT);
            browser.each("#figures .figure", "getSelection().isCollapsed && getSelection().selectAllChildren(element)");

            // More bars, with three minutes missing before the last.
            send(
                    child,
                    IntStream.concat(IntStream.range(3, 9), IntStream.of(12, 13, 13, 13))
                            .mapToObj(minute -> "2025-01-06T09:%02d:00Z,%s,%d,9\n".formatted(minute, MARKUP, minute))
                            .collect(joining()));
            browser.await(() -> browser.each(".candles svg", "element.querySelectorAll('.candle').length"), "10");
            assertThat(browser.texts(".readout dd")).startsWith("2025-01-06 09:00:00", "10", "14", "10", "14", "3");
            assertThat(browser.each("html", "getSelection()")).containsExactly("9");
            assertThat(
                            browser.each(
                                    ".gap",
                                    "Math.round(element.getAttribute('width') / document.querySelector('.mark').getAttribute('width'))"))
                    .containsExactly("3");
            browser.each("html", "getSelection().removeAllRanges()");
            awaitText("#figures", "Rows in19");
            assertCleanAndLocal(page);

            child.process().getOutputStream().close();
            assertEnd(child, "finished", "The job has finished.", "It read 19 rows and wrote 14 results.");
            assertThat(browser.texts(".candle")).hasSize(11);
        }
    }

    @Test
    void aRankingTellsLongSymbolsApartOnAPhoneAndStaysWhenTheProcessIsKilled() throws IOException {
        try (Child child = start("top -", LIVE)) {
            String option = "SPXW_20250106_WEEKLY_SETTLED_PM_STRIKE_05900_";
            send(child, TRADES.replace("ZINC", option + "C").replace("ACME", option + "P"));
            URI page = open(child);

            browser.awaitTexts(".ranking .label", option + "C", MARKUP, option + "P");
            assertThat(browser.texts(".ranking .value")).containsExactly("4,000", "2,000", "1,000");
            assertThat(browser.each(".ranking .bar", "element.style.width")).containsExactly("100%", "50%", "25%");
            assertThat(browser.texts(".ranking .note")).containsExactly("by volume, 09:01:00 to 09:02:00");
            browser.awaitTexts(".banner");
            browser.resize(Browser.PHONE);
            assertThat(browser.each("html, .ranking .label", "element.scrollWidth <= element.clientWidth"))
                    .containsOnly("true");
            assertCleanAndLocal(page);

            child.kill();
            assertBanner("offline", "The server does not answer.", "may have been killed");
            assertThat(browser.texts(".ranking .label")).hasSize(3);
        }
    }

    @Test
    void aJobThatRunsOutOfMemoryIsShownAsFailedWithTheCause() throws IOException {
        try (Child child = start("bars - --every 1h --idle 2h --memory 8m")) {
            send(child, TRADES);
            open(child);
            browser.awaitTexts("#state", "running");

            assertThatThrownBy(() -> {
                        for (int from = 0; from < 10_000_000; from += 1000) {
                            send(child, newSymbols(from, from + 1000));
                        }
                    })
                    .isInstanceOf(IOException.class);
            assertEnd(child, "failed", "The job has failed.", "budget of 8m", "--memory");
        }
    }

    @Test
    void aJobSaysWhatItsStartWaitsForThatItWasStoppedAndThatItResumed() throws IOException {
        Object[] job = {"bars -", LIVE, "--dir", dir.resolve("run"), "--out", dir.resolve("bars.csv")};
        try (Child child = start(job)) {
            open(child);
            assertBanner("starting", "Waiting for the first row", "trades");
            assertThat(browser.texts("#no-checkpoints")).noneMatch(text -> text.contains("--dir"));
            send(child, TRADES);
            browser.awaitTexts(".symbol", MARKUP);

            child.process().toHandle().destroy();
            assertEnd(child, "stopped", "The job was stopped.", "It read 9 rows and wrote 5 results.");
        }
        try (Child child = start(job)) {
            open(child);
            assertBanner("starting", "will resume from its checkpoint of 20");
            send(child, HttpTest.HEADER + "2025-01-06T09:02:30Z,ACME,52,1\n");

            browser.awaitTexts("#state", "running");
            awaitText(".candles .empty", "Earlier runs wrote 5 results.");
            assertBanner("running", "The job resumed.", "from its checkpoint of 20", "9 rows from earlier runs");
            assertThat(browser.texts("#no-checkpoints")).isEmpty();
        }
    }

    @Test
    void aStartNamesOnlyTheSourceThatHasYetToSendAndCanBeStopped() throws IOException {
        try (Child child = start("asof - tcp://127.0.0.1:0")) {
            send(child, TRADES);
            open(child);
            assertBanner("starting", "Waiting for the first row of the source 'quotes'", "tcp://");
            assertThat(browser.texts(".banner")).noneMatch(text -> text.contains("trades"));

            child.process().toHandle().destroy();
            child.process().onExit().join();
            assertBanner("stopped", "It read 0 rows");
        }
    }

    @Test
    void aJobFileShowsItsTopNInRankOrderAndEachRowThatItLeavesOutOnce() throws IOException {
        String windows =
                "FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(\"time\"), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol";
        Path file = Files.writeString(dir.resolve("desk.yaml"), """
                sources:
                  trades: {from: "-", time: time, out_of_order: 0s, idle: 1h}
                queries:
                  busiest:
                    to: busiest.csv
                    sql: >
                      SELECT window_start, symbol, COUNT(*) AS n,
                        ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY SUM(size) DESC) AS place
                      %1$s QUALIFY place <= 3
                  highs:
                    to: highs.csv
                    sql: >
                      SELECT window_start, symbol, MAX(price) AS high %1$s
                """.formatted(windows));
        try (Child child = start("run", file)) {
            send(child, TRADES);
            URI page = open(child);

            browser.awaitTexts(".table:first-child td:nth-child(4)", "1", "2", "3", "1", "2");
            assertThat(browser.texts(".table:first-child td:nth-child(2)"))
                    .containsExactly("ZINC", MARKUP, "ACME", "ACME", MARKUP);
            assertThat(browser.texts("#title")).singleElement().asString().startsWith("desk");

            send(child, "2025-01-06T09:00:30Z,TARDY,1,1\n2025-01-06T09:02:30Z,ACME," + MARKUP + ",1\n");
            awaitText("#set-aside", "TARDY", "out_of_order", MARKUP, "trades: 1 row, unreadable");
            assertThat(browser.texts("#set-aside h3"))
                    .hasSize(2)
                    .allMatch(heading -> heading.startsWith("trades: 1 row, "));
            assertThat(browser.texts("#figures .warning")).containsExactly("1", "1");
            browser.screenshot("left-out");

            browser.type("#key-fields input", MARKUP + ENTER);
            awaitText("#answer", "777");
            browser.click("#operator option:last-child");
            awaitText("#answer", "Enter a key");
            assertCleanAndLocal(page);
        }
    }

    @Test
    void aSymbolChosenInTheRankingOfALargeMarketGetsCandlesThatSurviveAReload() throws IOException {
        try (Child child = start("demo --symbols 500")) {
            open(child);
            awaitText(".ranking", "by volume");

            String chosen = browser.each(".ranking li:first-child a", "(element.click(), element.textContent)")
                    .get(0);
            browser.awaitTexts(".symbol", chosen);
            browser.reload();
            browser.awaitTexts(".symbol", chosen);
            assertThat(browser.texts(".candle")).isNotEmpty();
        }
    }

    @Test
    @Order(LAST)
    void aSilentTopicOfAJoinIsNamedWithTheRemedyUntilItSendsAgain() throws Exception {
        int port = open(starved).getPort();

        assertBanner("stalled", "Results are waiting for an input.", "page-quotes", "--idle");
        Served.Reply health = Served.get(port, "/health");
        assertThat(health.status()).isEqualTo(200);
        assertThat(health.body())
                .contains("\"state\":\"running\"", "input_stalled", "\"subject\":\"quotes\"", "--idle");

        assertThat(trading).isNotDone();
        assertThat(browser.texts(".banner")).as("the trades flow").hasSize(1);

        Broker.shared().send("page-quotes", 0, quote("09:05:00"));
        browser.awaitTexts("#state", "running");
    }

    @Test
    @Order(LAST)
    void aBlockedOutputIsNamedUntilItIsReadAgain() throws IOException {
        int port = open(blocked).getPort();

        assertBanner("stalled", "An output is blocked.", "results");
        assertThat(Served.get(port, "/health").body()).contains("output_blocked");

        assertThat(blocked.process().inputReader().lines().limit(1 + 1200)).hasSize(1 + 1200);
        browser.awaitTexts("#state", "running");
        browser.awaitTexts(".banner");
    }

    @Test
    @Order(LAST)
    void aJobThatCannotStopForItsOutputSaysSoBeforeItsProcessEnds() throws IOException {
        open(stuck);
        assertBanner("stalled", "An output is blocked.");
        stuck.process().toHandle().destroy();
        assertEnd(stuck, "failed", "without a last checkpoint");
    }

    private static void trade() {
        assertThatNoException()
                .isThrownBy(() -> Broker.shared()
                        .send(
                                "page-trades",
                                0,
                                "{\"time\":\"2025-01-06T09:00:30Z\",\"symbol\":\"ACME\",\"price\":50,\"size\":1}"));
    }

    private static String quote(String time) {
        return "{\"time\":\"2025-01-06T" + time + "Z\",\"symbol\":\"ACME\",\"bid\":49,\"ask\":51}";
    }

    private static String newSymbols(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "2025-01-06T09:00:59Z,S" + i + ",1.25,1\n")
                .collect(joining());
    }

    private static Child start(Object... words) throws IOException {
        Object[] served =
                Stream.concat(Arrays.stream(words), Stream.of("--http 0")).toArray();
        Child child = Child.start(Child.FLAGS, Files.createTempFile(dir, "stderr", ""), served);
        CHILDREN.add(child);
        return child;
    }

    private static void send(Child child, String text) throws IOException {
        child.process().getOutputStream().write(text.getBytes(UTF_8));
        child.process().getOutputStream().flush();
    }

    private static URI open(Child child) {
        child.await(() -> Served.portIn(child.err()).isPresent());
        int port = Served.portIn(child.err()).orElseThrow(() -> new AssertionError(child.err()));
        URI page = URI.create("http://127.0.0.1:" + port + "/");
        browser.open(page);
        return page;
    }

    /** Waits until the text of some element has all of these parts. */
    private static void awaitText(String selector, String... parts) {
        browser.await(
                () -> {
                    List<String> texts = browser.texts(selector);
                    return texts.stream().anyMatch(text -> Arrays.stream(parts).allMatch(text::contains))
                            ? List.of(parts)
                            : texts;
                },
                parts);
    }

    private static void assertBanner(String state, String... parts) throws IOException {
        awaitText(".banner", parts);
        browser.awaitTexts("#state", state);
        browser.screenshot(state + "-" + parts[0].replaceAll(".* |\\W", ""));
    }

    /** The banner must outlast the process, and the page's finding that the server has gone. */
    private static void assertEnd(Child child, String state, String... parts) throws IOException {
        child.process().onExit().join();
        browser.await(() -> browser.each(".candles input", "element.disabled"), "true");
        assertBanner(state, parts);
    }

    private static void assertCleanAndLocal(URI page) {
        assertThat(browser.each("html", "element.querySelectorAll('img, [onerror]').length"))
                .containsExactly("0");
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.requests())
                .contains(page + "status.js", page + "uPlot.iife.min.js")
                .allSatisfy(request -> assertThat(request).startsWith(page.toString()));
    }
}
