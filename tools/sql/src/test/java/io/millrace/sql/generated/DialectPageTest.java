package io.millrace.sql.generated;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the table of differences in {@code sql-dialect.md} to what both engines give. */
class DialectPageTest {
    private static final Pattern DIFFERENCE = Pattern.compile("\\| `(.+?)` \\| `(.*?)` \\| `(.*?)` \\|.*");

    @Test
    void eachListedExpressionHasTheListedValues() throws IOException, SQLException {
        String page = Files.readString(Path.of(System.getProperty("millrace.root"), "docs/reference/sql-dialect.md"));
        List<Matcher> differences = page.substring(0, page.indexOf("## Flink"))
                .lines()
                .map(DIFFERENCE::matcher)
                .filter(Matcher::matches)
                .toList();
        String sql = differences.stream()
                .map(line -> line.group(1))
                .collect(Collectors.joining(", ", "SELECT ", " FROM sectors"));
        List<Object> row = Arrays.asList(BigDecimal.ONE, null, null, null);
        List<Table> tables = List.of(new Table("sectors", Table.SECTORS.schema(), List.of(row)));

        assertThat(differences).isNotEmpty();
        assertThat(spelt(new Run(false, 0, 0).answer(sql, tables)))
                .isEqualTo(differences.stream().map(line -> line.group(2)).toList());
        try (DuckDb duckDb = new DuckDb()) {
            assertThat(spelt(duckDb.run(sql, tables)))
                    .isEqualTo(differences.stream().map(line -> line.group(3)).toList());
        }
    }

    private static List<String> spelt(Answer answer) {
        return answer.rows().get(0).stream()
                .map(value -> value instanceof String ? "'" + value + "'" : String.valueOf(value))
                .toList();
    }
}
