package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A job file that changes by a seed, and what each change must do to its outputs. A query has two variants, whose columns are the same
 * and whose results are not.
 *
 * @param variants of each query that the job has, in the order of the file
 * @param files the output of each query
 */
record ChangingJob(Map<String, Integer> variants, Map<String, String> files, boolean isRespelled) {
    private static final String MINUTES = "TABLE(TUMBLE(TABLE trades, DESCRIPTOR(time), INTERVAL '1' MINUTE))";

    /** In each, N stands for a number that the variant chooses. */
    static final Map<String, String> QUERIES = new TreeMap<>(
            Map.of(
                    "bars",
                            "SELECT window_start, window_end, symbol, SUM(size) AS volume FROM " + MINUTES
                                    + " WHERE size > N GROUP BY window_start, window_end, symbol",
                    "counts",
                            "SELECT window_start, COUNT(*) FILTER (WHERE size > N) AS large FROM " + MINUTES
                                    + " GROUP BY window_start, window_end",
                    "leaders",
                            "SELECT * FROM (SELECT window_start, symbol, volume, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY volume DESC) AS place"
                                    + " FROM (SELECT window_start, window_end, symbol, volume % N AS volume FROM bars)) WHERE place <= 2",
                    "moving",
                            "SELECT time, symbol, SUM(size + N) OVER (PARTITION BY symbol ORDER BY time ROWS 3 PRECEDING) AS volume FROM trades",
                    "pairs",
                            "SELECT a.time, a.symbol, b.size FROM trades a LEFT JOIN trades b ON a.symbol = b.symbol"
                                    + " AND b.time BETWEEN a.time - INTERVAL '2' SECOND AND a.time AND b.size > a.size + N",
                    "rises",
                            "SELECT * FROM trades MATCH_RECOGNIZE (PARTITION BY symbol ORDER BY time MEASURES B.size AS size PATTERN (A B)"
                                    + " WITHIN INTERVAL '1' MINUTE DEFINE B AS B.size > A.size + N)",
                    "sides",
                            "SELECT time, size FROM trades WHERE size < N UNION ALL SELECT time, -size FROM trades WHERE size > 90"));

    static ChangingJob first(Random random) {
        return new ChangingJob(Map.of(), Map.of(), false).next(random, 0);
    }

    /** Keeps, changes, adds, drops and moves queries, and gives a new file to just those whose results change. */
    ChangingJob next(Random random, int generation) {
        List<String> names = new ArrayList<>(QUERIES.keySet());
        Collections.shuffle(names, random);
        Map<String, Integer> nextVariants = new LinkedHashMap<>();
        for (String name : names) {
            if (name.equals("bars") || random.nextInt(4) > 0) {
                nextVariants.put(name, (variants.getOrDefault(name, 0) + (random.nextInt(3) == 0 ? 1 : 0)) % 2);
            }
        }
        Map<String, String> nextFiles = new LinkedHashMap<>();
        Predicate<String> isSame = name -> nextVariants.get(name).equals(variants.get(name));
        for (String name : nextVariants.keySet()) {
            boolean goesOn = isSame.test(name) && (!name.equals("leaders") || isSame.test("bars"));
            nextFiles.put(name, goesOn ? files.get(name) : name + "-" + generation + ".csv");
        }
        return new ChangingJob(nextVariants, nextFiles, random.nextBoolean());
    }

    /** Writes the job file into a folder, beside which its outputs go. */
    Path writeIn(Path folder, String input) throws IOException {
        StringBuilder text = new StringBuilder(
                "sources:\n  trades:\n    from: '" + input + "'\n    out_of_order: 2s\n    strict: true\n");
        text.append("    columns: {time: TIMESTAMP, symbol: VARCHAR(8), size: BIGINT}\nqueries:\n");
        variants.forEach((name, variant) -> {
            String sql = QUERIES.get(name).replaceAll("\\bN\\b", variant == 0 ? "11" : "47");
            String spelled = isRespelled
                    ? "/* " + name + " */ "
                            + sql.replace("SELECT", "select")
                                    .replace("SUM", "sum")
                                    .replace(" > ", ">")
                                    .replace("WHERE size", "where  SIZE")
                    : sql;
            text.append("  %s:\n    to: %s\n    sql: |\n      %s\n".formatted(name, files.get(name), spelled));
        });
        return Files.writeString(Files.createDirectories(folder).resolve("job.yaml"), text);
    }

    /** Checks the outputs in a folder against those of this job run from the start. */
    void assertOutputs(Path folder, Path fromStart) throws IOException {
        for (String file : files.values()) {
            assertThat(Files.readAllLines(fromStart.resolve(file))).as(file).hasSizeGreaterThan(2);
            assertThat(Files.mismatch(folder.resolve(file), fromStart.resolve(file)))
                    .as(file)
                    .isEqualTo(-1);
        }
    }

    /** Some trades, a little out of order. */
    static String trades(int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(i -> Instant.parse("2025-01-06T14:30:00Z").plusMillis(500L * i + i * 7919L % 1500) + ",S"
                        + i * 31 % 7 % 5 + "," + (1 + (long) i * i * 17 % 101) + "\n")
                .collect(Collectors.joining("", "time,symbol,size\n", ""));
    }
}
