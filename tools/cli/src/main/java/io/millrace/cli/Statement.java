package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.sql.Sql;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One named SELECT, with the settings that its text cannot give. What is null was not given. */
record Statement(
        String name,
        String sql,
        @Nullable Duration allowedLateness,
        @Nullable Duration early,
        @Nullable Duration stateTtl) {
    /** The name of the setting that holds the text. */
    static final String SQL = "sql";

    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(SQL, sql);
        Durations.put(settings, "--allowed-lateness", allowedLateness);
        Durations.put(settings, "--early", early);
        Durations.put(settings, "--state-ttl", stateTtl);
        return settings;
    }

    static Statement of(String name, Map<String, String> settings) {
        return new Statement(
                name,
                requireNonNull(settings.get(SQL), "the SQL is missing"),
                Durations.setting(settings, "--allowed-lateness"),
                Durations.setting(settings, "--early"),
                Durations.setting(settings, "--state-ttl"));
    }

    SqlResults addTo(Sql tables, SqlArithmetic arithmetic) {
        QuerySettings settings = arithmetic.querySettings();
        settings = allowedLateness == null ? settings : settings.allowedLateness(allowedLateness);
        settings = early == null ? settings : settings.early(early);
        settings = stateTtl == null ? settings : settings.stateTtl(stateTtl);
        try {
            return tables.query(name, sql, settings);
        } catch (SqlException e) {
            throw new SqlMistake(name, "the query", e);
        }
    }
}
