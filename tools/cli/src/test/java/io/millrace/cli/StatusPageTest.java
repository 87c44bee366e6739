package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The status page of real processes, as Chromium shows it. The jobs that take seconds to go wrong start first, and are looked at last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String ENTER = "\uE007";
    private static final String LIVE = "--every 1m --out-of-order 0s";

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

    private static final List<Child> CHILDREN = new ArrayList<>();

    @TempDir
    static Path dir;

    private static Browser browser;

    @BeforeAll
    static void startBrowserAndSlowJobs() throws Exception {
        browser = Browser.start(dir);
    }

    @AfterAll
    static void closeAll() {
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
    void aRankingTellsLongSymbolsApartOnAPhoneAndStaysWhenTheProcessIsKilled() throws IOException {
        try (Child child = start("top -", LIVE)) {
            String option = "SPXW_20250106_WEEKLY_SETTLED_PM_STRIKE_05900_";
            send(child, TRADES.replace("ZINC", option + "C").replace("ACME", option + "P"));
            URI page = open(child);

            browser.awaitTexts(".ranking .label", option + "C", MARKUP, option + "P");
            assertThat(browser.texts(".ranking .value")).containsExactly("4,000", "2,000", "1,000");
            assertThat(browser.each(".ranking .bar", "element.style.width")).containsExactly("100%", "50%", "25%");
            assertThat(browser.texts(".ranking .note")).containsExactly("by volume, 09:01:00 to 09:02:00");
            assertThat(browser.texts(".banner")).isEmpty();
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

    private static void assertCleanAndLocal(URI page) {
        assertThat(browser.each("html", "element.querySelectorAll('img, [onerror]').length"))
                .containsExactly("0");
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.requests())
                .contains(page + "status.js", page + "uPlot.iife.min.js")
                .allSatisfy(request -> assertThat(request).startsWith(page.toString()));
    }
}
