package io.millrace.benchmarks.duckdb;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Holds the meaning of names, and quotients of tiny and zero values, to DuckDB's answers over a few invented rows. */
class DuckDbCornersTest {
    private static TwinTables tables;

    @BeforeAll
    static void load() throws SQLException {
        tables = new TwinTables();
        tables.load("t", "ts", """
                SELECT epoch_ms(second * 1000) AS ts, symbol, price::DECIMAL(18,8) AS price, size::BIGINT AS size
                FROM (VALUES (1, 'A', 0.00001234, 100), (2, 'A', 0.00001235, -300), (3, 'B', 0.00001237, 0), (4, 'B', 0.00001231, 300))
                     AS trades (second, symbol, price, size)""");
    }

    @AfterAll
    static void close() throws SQLException {
        tables.close();
    }

    @TestFactory
    List<DynamicTest> everyQueryGivesDuckDbsRows() throws IOException {
        return QueryFile.tests("corners.sql", tables, false);
    }

    @TestFactory
    List<DynamicTest> duckDbsSpellingsMeanWhatTheyDoThere() throws IOException {
        return QueryFile.tests("spellings.sql", tables, false);
    }
}
