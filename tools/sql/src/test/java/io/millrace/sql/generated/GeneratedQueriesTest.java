package io.millrace.sql.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.generated.Trial.Outcome;
import io.millrace.sql.generated.Trial.Verdict;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Gives the same generated text and tables to Millrace and to DuckDB, and wants the same results.
 *
 * <p>{@code -Dmillrace.queries} says how many queries to run, and {@code -Dmillrace.seed} gives the first one's seed. The
 * first few faults are shrunk to a small query over few rows.
 */
class GeneratedQueriesTest {
    private static final int QUERIES = Integer.getInteger("millrace.queries", 100);
    private static final long FIRST_SEED = Long.getLong("millrace.seed", 0);
    private static final int FAULTS_TO_SHRINK = Integer.getInteger("millrace.shrink", 3);

    @ParameterizedTest
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    @ValueSource(booleans = {false, true})
    void resultsAreThoseOfDuckDb(boolean isEndless) throws SQLException {
        Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
        List<Long> faults = new ArrayList<>();
        try (DuckDb duckDb = new DuckDb()) {
            for (long seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; seed++) {
                Trial trial = Trial.of(seed, isEndless);
                Outcome outcome = trial.judge(duckDb);
                counts.merge(outcome.verdict(), 1, Integer::sum);
                if (outcome.verdict().isWrong()) {
                    Trial shown = faults.size() < FAULTS_TO_SHRINK ? trial.shrunk(duckDb) : trial;
                    System.out.println(shown + "\n" + shown.judge(duckDb));
                    faults.add(seed);
                }
            }
        }
        System.out.println((isEndless ? "Endless tables: " : "Finite tables: ") + counts);
        assertThat(faults).as("the seeds of the faults that are printed above").isEmpty();
        assertThat(counts.getOrDefault(Verdict.DUCKDB_FAILS, 0))
                .as("queries that DuckDB cannot run")
                .isLessThanOrEqualTo(QUERIES / 50);
    }
}
