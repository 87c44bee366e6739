package io.millrace.jobs;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.row.ColumnType;
import io.millrace.sql.Sql;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.ColumnUses.TableUse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the tables of a SQL job that only give other rows their partners, as one of sectors does. A column of theirs that looks like a time is no event
 * time, so it makes no row late or unreadable. And where all sources would be followed, they are read once.
 */
final class ReferenceTables {
    /** The name of a column that holds days, and so is seldom the time of a feed. */
    private static final Pattern DAY = Pattern.compile("(?i)(?!.*time).*(date|day)([^a-z].*)?");

    private final JobDefinition job;
    private final Query.Sql query;
    private final ColumnUses uses;
    private final BiFunction<String, SourceSpec, Optional<SourceShape>> peek;
    private final Map<String, Optional<SourceShape>> shapes = new HashMap<>();

    private ReferenceTables(
            JobDefinition job, Query.Sql query, BiFunction<String, SourceSpec, Optional<SourceShape>> peek) {
        this.job = job;
        this.query = query;
        this.peek = peek;
        uses = Sql.columnUses(
                query.statements().stream().map(Query.Statement::sql).toList());
    }

    /**
     * The job with the settings that its reference tables are read by.
     *
     * @param peek gives the shape that a source's files have with some settings, if they can be read so
     */
    static JobDefinition find(JobDefinition job, BiFunction<String, SourceSpec, Optional<SourceShape>> peek) {
        if (!(job.query() instanceof Query.Sql query) || job.sources().size() < 2) {
            return job;
        }
        ReferenceTables tables = new ReferenceTables(job, query, peek);
        return job.withSources((name, source) -> tables.isReference(name, source) ? asReference(source) : source);
    }

    /** Likewise, for a job that goes on from another, whose tables must stay as they were. */
    static JobDefinition asStored(
            JobDefinition job, StoredJob stored, BiFunction<String, SourceSpec, Optional<SourceShape>> peek) {
        return job.withSources((name, source) -> {
            SourceShape was = stored.shapes().get(name);
            if (was == null) {
                return find(job, peek).source(name);
            }
            boolean isReference = job.query() instanceof Query.Sql
                    && job.sources().size() > 1
                    && was.timeColumn() == null
                    && !was.endless()
                    && !source.timing().ingest();
            return isReference ? asReference(source) : source;
        });
    }

    static boolean deniesTime(SourceSpec source) {
        return source.reading().get(ReadOption.TIME).equals(Optional.of(ReadOption.NO_TIME));
    }

    private static SourceSpec asReference(SourceSpec source) {
        return source.with(ReadOption.TIME, ReadOption.NO_TIME).with(ReadOption.FOLLOW, null);
    }

    private boolean isReference(String name, SourceSpec source) {
        TableUse use = uses.ofTable(name);
        boolean isFollowed = Inputs.follows(source);
        if (use == TableUse.OTHER
                || source.timing().ingest()
                || source.corrections() != null
                || source.reading().get(ReadOption.SIZE_IS).isPresent()
                || source.reading().get(ReadOption.EMPTY_SIDE).isPresent()
                || (isFollowed && !job.sources().values().stream().allMatch(Inputs::follows))) {
            return false;
        }
        SourceShape shape = shapeOf(name).orElse(null);
        if (shape == null) {
            return lacksUsableTime(name, source) && isBesideEvents(name);
        }
        String time = shape.timeColumn();
        if (time == null) {
            boolean hasTtl = query.statements().stream().anyMatch(statement -> statement.stateTtl() != null);
            return isFollowed
                    && !shape.schema().columns().isEmpty()
                    && (isBesideEvents(name) || (use != TableUse.JOINED && !hasTtl && hasLeader()));
        }
        if (use == TableUse.VERSIONED || source.reading().get(ReadOption.TIME).isPresent() || uses.mayBoundJoin(time)) {
            return false;
        }
        if (DAY.matcher(time).matches()) {
            boolean mayTimeResults = use == TableUse.JOINED && uses.of(time).isPresent();
            return !mayTimeResults && isBesideEvents(name);
        }
        // With a time of day it may be a feed, or have a range of its own.
        return use == TableUse.LOOKED_UP
                && !isFollowed
                && EventRange.of(source).equals(EventRange.ALL)
                && leadersAreEvents();
    }

    /** Whether it can be read only with no time: it lacks the column that was named for all tables, or has several that could be its time. */
    private boolean lacksUsableTime(String name, SourceSpec source) {
        boolean wasNamed = source.reading().get(ReadOption.TIME).isPresent();
        return !(wasNamed && query.perSource())
                && peek.apply(name, asReference(source))
                        .filter(shape -> shape.schema().columns().stream()
                                .filter(column -> column.type().equals(ColumnType.TIMESTAMP))
                                .noneMatch(column ->
                                        uses.ofTable(name) != TableUse.LOOKED_UP || uses.mayBoundJoin(column.name())))
                        .isPresent();
    }

    private Optional<SourceShape> shapeOf(String name) {
        return shapes.computeIfAbsent(
                name, absent -> peek.apply(name, job.source(name).with(ReadOption.FOLLOW, null)));
    }

    /** Whether a source has times of day, or is a feed, which is not looked into. */
    private boolean hasEvents(String name) {
        return shapeOf(name)
                .map(shape -> shape.timeColumn() != null
                        && !DAY.matcher(shape.timeColumn()).matches())
                .orElseGet(() -> peek.apply(name, asReference(job.source(name))).isEmpty());
    }

    private boolean isBesideEvents(String name) {
        return job.sources().keySet().stream().anyMatch(other -> !other.equals(name) && hasEvents(other));
    }

    /** The tables whose time results may have. */
    private Stream<String> leaders() {
        return job.sources().keySet().stream()
                .filter(name -> uses.ofTable(name) == TableUse.JOINED || uses.ofTable(name) == TableUse.OTHER);
    }

    private boolean hasLeader() {
        return leaders().findAny().isPresent();
    }

    private boolean leadersAreEvents() {
        return hasLeader() && leaders().allMatch(this::hasEvents);
    }
}
