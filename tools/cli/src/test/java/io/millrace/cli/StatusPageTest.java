package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status page of live commands, as Chromium shows it. */
class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String ENTER = "\uE007";
    private static final String LEFT = "\uE012";
    private static final Pattern ADDRESS = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)\\D");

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

    private static Browser browser;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBrowser(@TempDir Path home) throws IOException {
        browser = Browser.start(home);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void barsAreShownAsCandlesWithThePlanTheChartsAndAKeysState() throws IOException {
        try (Child child = start("bars")) {
            URI page = open(child);
            browser.awaitTexts("#state", "running");

            browser.awaitTexts(".candles option", MARKUP, "ACME", "ZINC");
            browser.await(() -> browser.each(".candle", "element.classList"), "candle up", "candle down");
            browser.awaitTexts(".readout dd", "2025-01-06 09:01:00", "13", "15", "11", "11", "2,000", "13");
            browser.type(".candles svg", LEFT);
            assertThat(browser.texts(".readout dd")).startsWith("2025-01-06 09:00:00", "10", "14", "10", "14", "3");
            browser.click(".candles option[value=ZINC]");
            browser.awaitTexts(".readout dd", "2025-01-06 09:01:00", "7", "7", "7", "7", "4,000", "7");

            browser.awaitTexts(".step .kind", "source", "window", "sort", "sink");
            browser.awaitTexts(".step .rows", "9 out", "9 in · 5 out", "5 in · 5 out", "5 in");
            assertThat(browser.texts(".edge")).hasSize(3);
            browser.click("#asides");
            assertThat(browser.texts(".step.aside .name")).contains("late", "rejects");

            browser.await(() -> browser.each(".chart canvas", HAS_A_SERIES), "true", "true", "true");

            browser.type("#key-fields input", MARKUP + ENTER);
            browser.await(
                    () -> browser.texts("#answer dt").stream()
                            .filter("volume"::equals)
                            .toList(),
                    "volume");
            assertThat(browser.texts("#answer .facts > div")).contains("volume777");

            assertCleanAndLocal(page);
        }
    }

    @Test
    void topIsShownAsARankingThatStaysWhenTheServerGoes() throws IOException {
        try (Child child = start("top")) {
            URI page = open(child);

            browser.awaitTexts(".ranking .label", "ZINC", MARKUP, "ACME");
            assertThat(browser.texts(".ranking .value")).containsExactly("4,000", "2,000", "1,000");
            assertThat(browser.each(".ranking .bar", "element.style.width")).containsExactly("100%", "50%", "25%");
            assertThat(browser.texts(".ranking .note")).containsExactly("by volume, 09:01:00 to 09:02:00");
            assertThat(browser.texts("#banner")).isEmpty();
            assertCleanAndLocal(page);

            child.kill();
            browser.awaitTexts("#banner-title", "The server does not answer.");
            assertThat(browser.texts("#state")).containsExactly("offline");
            assertThat(browser.texts(".ranking .label")).hasSize(3);
        }
    }

    private Child start(String command) throws IOException {
        Child child =
                Child.start(Child.FLAGS, dir.resolve("stderr"), command, "- --every 1m --out-of-order 0s --http 0");
        child.process().getOutputStream().write(TRADES.getBytes(UTF_8));
        child.process().getOutputStream().flush();
        return child;
    }

    private static URI open(Child child) {
        child.await(() -> ADDRESS.matcher(child.err()).find());
        Matcher address = ADDRESS.matcher(child.err());
        assertThat(address.find()).as(child.err()).isTrue();
        URI page = URI.create(address.group(1) + "/");
        browser.open(page);
        return page;
    }

    private static void assertCleanAndLocal(URI page) {
        assertThat(browser.each("html", "element.querySelectorAll('img, [onerror]').length"))
                .containsExactly("0");
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.requests())
                .contains(page + "status.json", page + "uPlot.iife.min.js")
                .allSatisfy(request -> assertThat(request).startsWith(page.toString()));
    }
}
