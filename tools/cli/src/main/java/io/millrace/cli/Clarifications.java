package io.millrace.cli;

import io.millrace.connectors.input.Role;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The options that a job may be given when it is resumed, on the advice of a row that was set aside. They bear only on rows that are not yet
 * journaled, so the stored job still replays. A file that has been read in part is refused by its reader, whose rows would be of two sorts.
 */
final class Clarifications {
    private static final Set<String> READING = Set.of("--symbol", "--rows", "--zero-side");
    private static final Set<String> SIZE_MEANINGS = Set.of("signed", "none");

    private Clarifications() {}

    /** The job without those of these options that an earlier job lacked. */
    static Job without(Job job, Job earlier) {
        Map<String, Intake> sources = new LinkedHashMap<>(job.sources());
        sources.replaceAll((source, intake) -> {
            Intake then = earlier.sources().get(source);
            if (then == null || job.query() instanceof SqlQuery) {
                return intake;
            }
            Map<String, String> reading = new TreeMap<>(intake.reading());
            reading.entrySet()
                    .removeIf(option ->
                            !then.reading().containsKey(option.getKey()) && isOne(option.getKey(), option.getValue()));
            String where = intake.where();
            boolean isForReader = where != null
                    && then.where() == null
                    && !new Condition(where, source, job.zone()).suits(allRoles());
            return new Intake(intake.timing(), isForReader ? null : where, intake.inputs(), reading);
        });
        return new Job(job.query(), job.zone(), sources, job.formats());
    }

    private static boolean isOne(String option, String value) {
        return READING.contains(option) || (option.equals(ReadingOptions.SIZE_IS) && SIZE_MEANINGS.contains(value));
    }

    private static Schema allRoles() {
        Schema.Builder schema = Schema.builder().timestamp("time").text("symbol", ColumnType.MAX_TEXT_BYTES);
        Stream.of(Role.values())
                .filter(role -> role != Role.TIME && role != Role.SYMBOL)
                .forEach(role -> schema.decimal(role.columnName(), ColumnType.MAX_NARROW_DIGITS, 0));
        return schema.build();
    }
}
