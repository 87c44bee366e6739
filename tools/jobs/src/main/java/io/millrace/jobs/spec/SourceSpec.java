package io.millrace.jobs.spec;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One source of a job: where its rows come from, and which of them count.
 *
 * @param inputs paths, {@code -} for stdin, addresses such as {@code tcp://9000}, or the directories of earlier runs
 * @param timing its clock, and how long it waits for rows
 * @param reading how its inputs are read, where they do not show that themselves
 * @param where a SQL condition that its rows must meet
 * @param corrections how its rows replace and cancel each other, if they do
 * @param declared the only columns that SQL reads, with their types. Without it, all are read and their types inferred.
 * @param late a file for rows that come too late. Sources that share their late rows use that of the first.
 * @param rejects likewise, for input that cannot be read as rows
 */
public record SourceSpec(
        List<String> inputs,
        Timing timing,
        ReadOptions reading,
        @Nullable String where,
        @Nullable CorrectionSpec corrections,
        @Nullable Schema declared,
        @Nullable Path late,
        @Nullable Path rejects) {
    /** Copies the inputs. */
    public SourceSpec {
        inputs = List.copyOf(inputs);
    }

    /** A source of these inputs, with no other settings. */
    public static SourceSpec of(String... inputs) {
        return new SourceSpec(List.of(inputs), Timing.DEFAULT, ReadOptions.NONE, null, null, null, null, null);
    }

    /** How long its rows can be corrected, if they can and that is limited. */
    public @Nullable Duration correctWithin() {
        return corrections == null ? null : corrections.within();
    }

    /** The same with other inputs. */
    public SourceSpec from(List<String> others) {
        return new SourceSpec(others, timing, reading, where, corrections, declared, late, rejects);
    }

    /** The same with another timing. */
    public SourceSpec with(Timing other) {
        return new SourceSpec(inputs, other, reading, where, corrections, declared, late, rejects);
    }

    /** The same with one more reading option, or without it if the value is null. */
    public <T> SourceSpec with(ReadOption<T> option, @Nullable T value) {
        return new SourceSpec(inputs, timing, reading.with(option, value), where, corrections, declared, late, rejects);
    }

    /** The same with another condition, or with none. */
    public SourceSpec where(@Nullable String condition) {
        return new SourceSpec(inputs, timing, reading, condition, corrections, declared, late, rejects);
    }

    /** The same with rows that replace and cancel each other in this way, or with none that do. */
    public SourceSpec corrected(@Nullable CorrectionSpec how) {
        return new SourceSpec(inputs, timing, reading, where, how, declared, late, rejects);
    }

    /** The same with other files for late and unreadable rows. */
    public SourceSpec settingAside(@Nullable Path lateFile, @Nullable Path rejectsFile) {
        return new SourceSpec(inputs, timing, reading, where, corrections, declared, lateFile, rejectsFile);
    }
}
