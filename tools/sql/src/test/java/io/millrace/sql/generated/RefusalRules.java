package io.millrace.sql.generated;

import java.util.List;

/** The refusals that {@code sql-dialect.md} lists, by words of their messages. Any other refusal is a fault. */
final class RefusalRules {
    private static final List<String> OF_ANY_TABLE =
            List.of("by equalities alone under an aggregate", "No two rows can meet");
    private static final List<String> OF_ENDLESS_TABLES = List.of(
            "A union cannot mix",
            "OVER cannot read results that update",
            "so they have no final order",
            "would keep every time of an endless input");

    private RefusalRules() {}

    static boolean explain(String problem, Run run) {
        return OF_ANY_TABLE.stream().anyMatch(problem::contains)
                || (run.isEndless() && OF_ENDLESS_TABLES.stream().anyMatch(problem::contains));
    }
}
