package io.millrace.cli;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;

/** DuckDB, as the other side of Parquet files. */
final class DuckDb {
    private DuckDb() {}

    /** Runs a statement, with each {@code {}} replaced by a path in quotes, and returns its rows as text. */
    static List<String> run(String sql, Path... paths) {
        String filled = sql;
        for (Path path : paths) {
            filled = filled.replaceFirst("\\{}", Matcher.quoteReplacement("'" + path + "'"));
        }
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", offline);
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            statement.execute("SET TimeZone = 'UTC'");
            ResultSet results = statement.execute(filled) ? statement.getResultSet() : null;
            while (results != null && results.next()) {
                StringJoiner row = new StringJoiner(",");
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(String.valueOf(results.getString(column)));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(filled, e);
        }
    }
}
