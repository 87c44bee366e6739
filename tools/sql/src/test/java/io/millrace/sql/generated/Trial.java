package io.millrace.sql.generated;

import io.millrace.sql.query.SqlException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query, its tables, and a way to run it. */
record Trial(Choices.Node choices, Query query, List<Table> tables, Run run) {
    enum Verdict {
        SAME,
        SAME_AND_EMPTY,
        REFUSED_BY_A_RULE,
        UPDATES_WITHOUT_A_KEY,
        DUCKDB_FAILS,
        REFUSED,
        FAILS,
        DIFFERS;

        boolean isWrong() {
            return compareTo(REFUSED) >= 0;
        }
    }

    record Outcome(Verdict verdict, String detail) {
        /** What a smaller trial must share with this one to count as the same fault. */
        String symptom() {
            String words = detail.replaceAll("'[^']*'|[^A-Za-z ]", "");
            return verdict == Verdict.DIFFERS
                    ? "DIFFERS"
                    : verdict + " " + words.substring(0, Math.min(words.length(), 40));
        }
    }

    static Trial of(long seed, boolean isEndless) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Table> tables =
                Table.ALL.stream().map(table -> table.filled(random)).toList();
        return of(Choices.of(random), tables, new Run(isEndless, (int) (seed % 3 == 0 ? 2 + seed % 2 : 0), seed));
    }

    private static Trial of(Choices choices, List<Table> tables, Run run) {
        Query query = QueryGenerator.generate(choices, run.isEndless());
        return new Trial(choices.tree(), query, tables, run);
    }

    Outcome judge(DuckDb duckDb) {
        Answer expected;
        try {
            expected = duckDb.run(query.sql(), tables);
        } catch (SQLException e) {
            return new Outcome(Verdict.DUCKDB_FAILS, e.getMessage());
        }
        try {
            Answer actual = run.answer(query.sql(), tables);
            if (actual.matches(expected, query.isOrdered())) {
                return new Outcome(expected.rows().isEmpty() ? Verdict.SAME_AND_EMPTY : Verdict.SAME, "");
            }
            return new Outcome(Verdict.DIFFERS, "Millrace: " + actual + "\nDuckDB:   " + expected);
        } catch (SqlException e) {
            return new Outcome(
                    RefusalRules.explain(e.problem(), run) ? Verdict.REFUSED_BY_A_RULE : Verdict.REFUSED, e.problem());
        } catch (Run.NoKeyException e) {
            return new Outcome(Verdict.UPDATES_WITHOUT_A_KEY, "");
        } catch (RuntimeException | AssertionError e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            return new Outcome(
                    Verdict.FAILS,
                    cause + "\n" + Stream.of(cause.getStackTrace()).limit(5).toList());
        }
    }

    /** The smallest trial that can be found with the same fault. */
    Trial shrunk(DuckDb duckDb) {
        String symptom = judge(duckDb).symptom();
        Set<String> tried = new HashSet<>();
        Trial smallest = this;
        while (true) {
            Optional<Trial> smaller = smallest.smaller()
                    .filter(trial -> tried.add(trial.toString())
                            && trial.judge(duckDb).symptom().equals(symptom))
                    .findFirst();
            if (smaller.isEmpty()) {
                return smallest;
            }
            smallest = smaller.get();
        }
    }

    private Stream<Trial> smaller() {
        Stream<Trial> shorter = choices.simpler()
                .map(tree -> of(Choices.from(tree), tables, run))
                .filter(trial -> trial.query.sql().length() < query.sql().length())
                .sorted(Comparator.comparingInt(trial -> trial.query.sql().length()));
        Stream<Trial> fewerRows = tablesRead()
                .flatMap(table -> IntStream.range(0, table.rows().size())
                        .mapToObj(row -> tables.stream()
                                .map(each -> each.equals(table) ? table.without(row) : each)
                                .toList())
                        .map(fewer -> new Trial(choices, query, fewer, run)));
        return Stream.concat(shorter, fewerRows);
    }

    private Stream<Table> tablesRead() {
        return tables.stream().filter(table -> query.sql().contains(table.name()));
    }

    @Override
    public String toString() {
        return run + "\n" + tablesRead().map(Table::toSql).collect(Collectors.joining("\n")) + "\n" + query.sql();
    }
}
