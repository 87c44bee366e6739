package io.millrace.jobs.internal.query;

import io.millrace.jobs.spec.Query;

/** The sources that share their outputs for late and unreadable rows: all of a job's, or one of a job file's. */
public record Scope(String name) {
    public static final Scope JOB = new Scope("");

    /** Whose a source's or a query's settings are. */
    public static Scope of(Query query, String name) {
        return query instanceof Query.Sql sql && sql.perSource() ? new Scope(name) : JOB;
    }

    /** What begins a message about it. */
    public String prefix() {
        return name.isEmpty() ? "" : name + ": ";
    }

    /** The name of a sink that each scope has. */
    public String sink(String kind) {
        return name.isEmpty() ? kind : name + "." + kind;
    }
}
