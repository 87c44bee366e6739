package io.millrace.sql;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table in DuckDB, made of the lines that {@link Queries} takes, whose results are lines of the same form. */
public final class DuckDbTable {
    private static Connection connection;

    private final String definition;

    /** @param columns such as {@code s VARCHAR, n BIGINT}; a timestamp is given as an ISO instant */
    public DuckDbTable(String name, String columns, List<String> lines) {
        definition = "CREATE OR REPLACE TABLE " + name + " (" + columns + "); INSERT INTO " + name + " VALUES "
                + lines.stream()
                        .map(line -> Stream.of(line.split(",", -1))
                                .map(cell -> cell.isEmpty() ? "NULL" : "'" + cell + "'")
                                .collect(Collectors.joining(",", "(", ")")))
                        .collect(Collectors.joining(","));
    }

    public List<String> run(String sql) throws SQLException {
        if (connection == null) {
            connection = DriverManager.getConnection("jdbc:duckdb:");
        }
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'; " + definition);
            ResultSet rows = statement.executeQuery(sql);
            while (rows.next()) {
                StringJoiner line = new StringJoiner(",");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    Object cell = rows.getObject(i);
                    line.add(
                            cell instanceof BigDecimal number
                                    ? number.stripTrailingZeros().toPlainString()
                                    : Objects.toString(cell, ""));
                }
                lines.add(line.toString());
            }
        }
        return lines;
    }
}
