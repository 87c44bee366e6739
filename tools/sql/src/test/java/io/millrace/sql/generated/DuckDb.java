package io.millrace.sql.generated;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** DuckDB in this process, as the judge of results. */
final class DuckDb implements AutoCloseable {
    private final Connection connection;
    private List<Table> loaded = List.of();

    DuckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("threads", "1");
        connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    Answer run(String sql, List<Table> tables) throws SQLException {
        for (Table table : tables) {
            if (!loaded.contains(table)) {
                execute(table.toSql());
            }
        }
        loaded = tables;
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            int width = results.getMetaData().getColumnCount();
            List<List<Object>> rows = new ArrayList<>();
            while (results.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(value(results, column));
                }
                rows.add(row);
            }
            return new Answer(rows);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static Object value(ResultSet results, int column) throws SQLException {
        Object value = results.getObject(column);
        if (value instanceof java.sql.Timestamp) {
            return results.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
        }
        return value instanceof Number && !(value instanceof Double) ? new BigDecimal(value.toString()) : value;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
