package io.millrace.jobs.internal.query;

import io.millrace.jobs.spec.SettingException;
import io.millrace.sql.query.SqlException;

/** A mistake in the SQL of a query, or in the condition of a source. */
public final class SqlMistake extends SettingException {
    private static final long serialVersionUID = 1;

    /** The name of that query or source. */
    public final String owner;

    public final SqlException mistake;

    SqlMistake(String owner, Object what, SqlException mistake) {
        super("In {}, at line {}, column {}: {}", what, mistake.line(), mistake.column(), mistake.problem());
        this.owner = owner;
        this.mistake = mistake;
    }
}
