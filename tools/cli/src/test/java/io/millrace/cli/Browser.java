package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A headless Chromium with one tab. Elements are named by CSS selectors. */
final class Browser implements AutoCloseable {
    static final int PHONE = 390;
    static final int DESKTOP = 1280;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern REQUEST =
            Pattern.compile("\"method\":\"Network\\.(requestWillBeSent|webSocketCreated)\"");
    private static final Pattern URL = Pattern.compile("\"url\":\"([^\"]+)\"");

    private final ChromeDriver driver;
    private final String session;

    private Browser(ChromeDriver driver, String session) {
        this.driver = driver;
        this.session = session;
    }

    /** Skips the test if there is no browser, unless {@code millrace.requireBrowser} is set. */
    static Browser start(Path dir) throws IOException {
        Map<String, Object> options = Map.of("binary", find("chromium").toString(), "args", flags(dir));
        Map<String, Object> wanted = Map.of(
                "goog:chromeOptions", options, "goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        ChromeDriver driver = ChromeDriver.start(find("chromedriver"), dir.resolve("chromedriver.log"));
        try {
            Object created = driver.post("/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)));
            return new Browser(driver, "/session/" + ((Map<?, ?>) created).get("sessionId"));
        } catch (RuntimeException | AssertionError e) {
            driver.close();
            throw e;
        }
    }

    private static Path find(String program) {
        String property = "millrace." + program;
        Optional<Path> found = Optional.ofNullable(System.getProperty(property))
                .map(Path::of)
                .or(() -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(dir -> Path.of(dir, program))
                        .filter(Files::isExecutable)
                        .findFirst());
        String reason = "There is no " + program + " on the PATH. Install it, or name it with -D" + property + "=FILE.";
        assumeTrue(found.isPresent() || System.getProperty("millrace.requireBrowser") != null, reason);
        return found.orElseThrow(() -> new AssertionError(reason));
    }

    private static List<String> flags(Path dir) {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--window-size=1280,1600",
                "--hide-scrollbars",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + dir.resolve("profile")));
        // Chromium refuses to start its sandbox as root.
        if (new UnixSystem().getUid() == 0) {
            flags.add("--no-sandbox");
        }
        return flags;
    }

    /** Goes to a page, and forgets the complaints and requests of the one before. */
    void open(URI page) {
        post("/url", Map.of("url", "about:blank"));
        resize(DESKTOP);
        complaints();
        requests();
        post("/url", Map.of("url", page.toString()));
    }

    /** The text of each element that is in view. */
    List<String> texts(String selector) {
        return each(selector, "element.textContent");
    }

    /** The value of a JavaScript expression for each {@code element} that is in view. */
    List<String> each(String selector, String expression) {
        String script = "return [...document.querySelectorAll(arguments[0])]"
                + ".filter(element => !element.closest('[hidden]')).map(element => String(" + expression + "))";
        return ((List<?>) post("/execute/sync", Map.of("script", script, "args", List.of(selector))))
                .stream().map(String.class::cast).toList();
    }

    void awaitTexts(String selector, String... expected) {
        await(() -> texts(selector), expected);
    }

    /** Waits for the page, which refreshes itself, to give these values. */
    void await(Supplier<List<String>> values, String... expected) {
        long start = System.nanoTime();
        List<String> seen = values.get();
        while (!seen.equals(List.of(expected)) && System.nanoTime() - start < PATIENCE.toNanos()) {
            LockSupport.parkNanos(100_000_000);
            seen = values.get();
        }
        assertThat(seen).as(() -> "The console has " + complaints()).containsExactly(expected);
    }

    void reload() {
        post("/refresh", Map.of());
    }

    /** Lays the page out as a screen of this many pixels across would. */
    void resize(int width) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        post(
                "/execute/async",
                Map.of(
                        "script",
                        "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))",
                        "args",
                        List.of()));
    }

    /** Saves the whole page as a phone and a desktop show it, if {@code millrace.screenshots} names a directory. */
    void screenshot(String name) throws IOException {
        String dir = System.getProperty("millrace.screenshots");
        for (int width : dir == null ? List.<Integer>of() : List.of(PHONE, DESKTOP)) {
            resize(width);
            Object height = Integer.valueOf(each("body", "element.scrollHeight").get(0));
            Map<String, Object> clip = Map.of("x", 0, "y", 0, "width", width, "height", height, "scale", 1);
            Object png = devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", clip))
                    .get("data");
            Files.write(
                    Path.of(dir, name + "-" + width + ".png"),
                    Base64.getDecoder().decode((String) png));
        }
    }

    private Map<?, ?> devTools(String command, Map<String, ?> parameters) {
        return (Map<?, ?>) post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    void click(String selector) {
        post(element(selector) + "/click", Map.of());
    }

    void type(String selector, String keys) {
        post(element(selector) + "/value", Map.of("text", keys));
    }

    /** What the console has had since the last call: errors, failed loads and breaches of the page's policy. */
    List<String> complaints() {
        return log("browser").toList();
    }

    /** The addresses that the page has asked for since the last call. */
    List<String> requests() {
        return log("performance")
                .filter(REQUEST.asPredicate())
                .flatMap(event -> URL.matcher(event).results())
                .map(found -> found.group(1))
                .filter(url -> !url.startsWith("data:"))
                .distinct()
                .toList();
    }

    private Stream<String> log(String type) {
        return ((List<?>) post("/se/log", Map.of("type", type))).stream().map(entry ->
                (String) ((Map<?, ?>) entry).get("message"));
    }

    private String element(String selector) {
        Map<?, ?> found = (Map<?, ?>) post("/element", Map.of("using", "css selector", "value", selector));
        return "/element/" + found.values().iterator().next();
    }

    private Object post(String command, Map<String, ?> body) {
        return driver.post(session + command, body);
    }

    @Override
    public void close() {
        try (driver) {
            driver.delete(session);
        }
    }
}
