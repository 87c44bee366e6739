package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Ctrl-C reaches a producer and Millrace at nearly the same time, in either order, and the files must end as if it never had. {@code
 * tools/cli/soak} runs it with more races.
 */
@EnabledOnOs(OS.LINUX)
class SignalRaceTest {
    private static final int RACES = Integer.getInteger("millrace.races", 2);
    private static final long SEED = Long.getLong("millrace.killSeed", 1);
    private static final int ROWS_A_RACE = 200;
    private static final String HEADER = "time,symbol,price,size\n";

    @TempDir
    Path dir;

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void filesEndAsIfThePipeHadNeverBroken() throws IOException {
        Random random = new Random(SEED);
        Object[] command = {
            "bars - --every 1s --dir",
            dir.resolve("run"),
            "--out",
            dir.resolve("out"),
            "--rejects",
            dir.resolve("rejects")
        };
        StringBuilder feed = new StringBuilder(HEADER);
        int ended = 0;
        for (int race = 0; race < RACES; race++) {
            String rows = rows(race, random);
            feed.append(rows);
            String next = row((race + 1) * ROWS_A_RACE, random);
            String torn = random.nextBoolean() ? "" : next.substring(0, 1 + random.nextInt(next.length() - 1));
            try (Child child = Child.start(Child.FLAGS, dir.resolve("stderr"), command)) {
                OutputStream pipe = child.process().getOutputStream();
                pipe.write((HEADER + rows + torn).getBytes(UTF_8));
                pipe.flush();
                String lastWindow = Instant.ofEpochMilli(millis((race + 1) * ROWS_A_RACE) - 3000)
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString();
                child.await(() -> hasWindow(lastWindow));
                interruptBoth(child, pipe, random.nextInt(4) == 0 ? -1 : random.nextInt(1 << random.nextInt(18)));
                assertThat(child.process().onExit().join().exitValue())
                        .as(child.err())
                        .isZero();
                ended += child.err().contains("Stopped") ? 0 : 1;
            }
        }
        String rows = rows(RACES, random);
        Outcome.fed(HEADER + rows, command).results();

        String unbroken = Outcome.fed(feed + rows, "bars - --every 1s").results();
        assertThat(dir.resolve("out")).content().isEqualTo(unbroken);
        assertThat(Outcome.of("replay", dir.resolve("run"), "--rejects /dev/null")
                        .results())
                .isEqualTo(unbroken);
        System.out.println(RACES + " races, with the unbroken bytes. The pipe's end came first in " + ended + ".");
    }

    /** The producer's death closes the pipe so long before the signal, or else just after it. SIGTERM is handled as Ctrl-C is, and is never ignored. */
    private static void interruptBoth(Child child, OutputStream pipe, int headStartMicros) throws IOException {
        if (headStartMicros >= 0) {
            pipe.close();
            LockSupport.parkNanos(1000L * headStartMicros);
        }
        child.process().toHandle().destroy();
        pipe.close();
    }

    private boolean hasWindow(String start) {
        try {
            return Files.readString(dir.resolve("out")).contains("\n" + start);
        } catch (IOException notYet) {
            return false;
        }
    }

    private static String rows(int race, Random random) {
        return IntStream.range(race * ROWS_A_RACE, (race + 1) * ROWS_A_RACE)
                .mapToObj(number -> row(number, random))
                .collect(Collectors.joining());
    }

    private static long millis(int row) {
        return 1_736_155_800_000L + 73L * row;
    }

    private static String row(int number, Random random) {
        return Instant.ofEpochMilli(millis(number)) + ",S" + random.nextInt(3) + "," + (100 + random.nextInt(50)) + ","
                + (100 + random.nextInt(900)) + "\n";
    }
}
