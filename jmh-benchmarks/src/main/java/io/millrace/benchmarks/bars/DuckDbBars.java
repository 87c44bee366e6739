package io.millrace.benchmarks.bars;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/**
 * The bars of a generated file in DuckDB, on all cores. It is told the types that Millrace has to find, and may lose the
 * order of rows. Its sums are exact, but it divides them as doubles.
 */
public final class DuckDbBars {
    private static final String QUERY = """
            COPY (
              SELECT window_start, window_start + INTERVAL 1 MINUTE AS window_end, symbol,
                     arg_min(price, time) AS open, max(price) AS high, min(price) AS low, arg_max(price, time) AS close,
                     sum(size) AS volume, sum(price * size) / sum(size) AS vwap, count(*) AS trades
              FROM (SELECT *, date_trunc('minute', time) AS window_start
                    FROM %s)
              GROUP BY window_start, symbol
              ORDER BY window_start, symbol
            ) TO %s (FORMAT csv, HEADER)""";

    private static final String CSV = """
            read_csv(%s, header = true, auto_detect = false, columns = {
                'time': 'TIMESTAMP', 'symbol': 'VARCHAR', 'price': 'DECIMAL(9,2)', 'size': 'INTEGER'})""";

    private DuckDbBars() {}

    /** Takes the file of trades and the file for the bars, and prints the seconds that the query took. */
    public static void main(String[] arguments) throws SQLException {
        System.out.println(write(arguments[0], arguments[1]));
    }

    static double write(String trades, String bars) throws SQLException {
        return run(QUERY.formatted(table(trades), quoted(bars)), /* keepsOrder= */ false);
    }

    static void convert(String trades, String parquet) throws SQLException {
        run("COPY (FROM %s) TO %s (FORMAT parquet)".formatted(table(trades), quoted(parquet)), /* keepsOrder= */ true);
    }

    private static String table(String file) {
        return file.endsWith(".parquet") ? "read_parquet(" + quoted(file) + ")" : CSV.formatted(quoted(file));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static double run(String sql, boolean keepsOrder) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("preserve_insertion_order", Boolean.toString(keepsOrder));
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement()) {
            long startNanos = System.nanoTime();
            statement.execute(sql);
            return (System.nanoTime() - startNanos) / 1e9;
        }
    }
}
