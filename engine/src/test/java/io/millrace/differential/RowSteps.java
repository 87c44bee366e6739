package io.millrace.differential;

import io.millrace.Flow;
import io.millrace.KeyedResults;
import io.millrace.extension.RowFilter;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.util.ArrayList;
import java.util.List;

/** Random steps that keep no state: filters, maps and unions. */
final class RowSteps {
    private static final int MAX_MAPPED_COLUMNS = 10;

    private RowSteps() {}

    static JobDraft.Described<RowFilter> condition(Dice dice, Schema schema) {
        Column column = dice.pick(schema.columns());
        int kind = dice.between(0, 9);
        if (kind == 0) {
            return new JobDraft.Described<>(row -> !row.isNull(column), column.name() + " is not null");
        }
        if (kind == 1 && schema.has("venue")) {
            TextColumn venue = schema.text("venue");
            return new JobDraft.Described<>(row -> !row.textEquals(venue, "ARCA"), "venue is not ARCA");
        }
        if (kind == 2 && schema.has("size")) {
            Int64Column size = schema.int64("size");
            return new JobDraft.Described<>(row -> row.get(size) > 10, "size > 10");
        }
        int percent = dice.oneOf(5, 50, 50, 70, 90, 99);
        long salt = dice.anyLong();
        return new JobDraft.Described<>(
                row -> Cells.percentile(row, column, salt + row.time()) < percent,
                percent + "% by " + column.name() + " and row time");
    }

    static Branch filter(JobDraft job, Branch input) {
        JobDraft.Described<RowFilter> condition = condition(job.dice(), input.schema());
        return job.derive(input, "filter " + condition.words(), input.flow().filter(condition.value()), input.key());
    }

    /** Keeps the key and some other columns, with text at times wider, and computes three more. */
    static Branch map(JobDraft job, Branch input) {
        Dice dice = job.dice();
        List<Column> kept = new ArrayList<>();
        Schema.Builder builder = Schema.builder();
        for (Column column : dice.shuffled(input.schema().columns())) {
            boolean wanted = input.key().contains(column.name())
                    || column.name().equals("symbol")
                    || (kept.size() < MAX_MAPPED_COLUMNS && dice.percent(70));
            // Late rows get a column of this name, so no operator takes rows that have it.
            if (wanted && !column.name().equals("reason")) {
                kept.add(column);
                boolean widen = column instanceof TextColumn && dice.percent(20);
                builder.column(
                        column.name(), widen ? ColumnType.text(column.type().precision() + 9) : column.type());
            }
        }
        String prefix = job.newName("m");
        Schema schema = builder.int64(prefix + "_number")
                .text(prefix + "_label", 6)
                .float64(prefix + "_float")
                .build();
        Int64Column number = schema.int64(prefix + "_number");
        TextColumn label = schema.text(prefix + "_label");
        Float64Column fraction = schema.float64(prefix + "_float");
        Column from = input.anyColumn(dice);
        Flow mapped = input.flow().map(schema, (in, out) -> {
            for (int i = 0; i < kept.size(); i++) {
                out.copy(schema.columns().get(i), in, kept.get(i));
            }
            int percentile = Cells.percentile(in, from, 0);
            out.set(fraction, Math.floorMod(in.time(), 1009) / (percentile + 3.0));
            if (percentile > 5) {
                out.set(number, percentile + in.kind().name().length()).set(label, "L" + percentile % 12);
            }
        });
        return job.derive(input, "map from " + from.name() + " to " + schema, mapped, input.key());
    }

    /** Merges a branch with another of its schema if there is one, or else merges filters of itself, which may overlap. */
    static Branch union(JobDraft job, Branch input, List<Branch> earlier) {
        Dice dice = job.dice();
        List<Branch> alike = earlier.stream()
                .filter(other -> !other.equals(input) && other.schema().equals(input.schema()))
                .toList();
        List<Branch> parts = new ArrayList<>();
        if (!alike.isEmpty() && dice.percent(70)) {
            parts.add(input);
            parts.add(dice.pick(alike));
        } else {
            parts.add(dice.percent(70) ? filter(job, input) : input);
            parts.add(filter(job, input));
        }
        if (dice.percent(15)) {
            parts.add(filter(job, input));
        }
        List<Branch> others = parts.subList(1, parts.size());
        return new Branch(
                job.step(
                        parts.get(0),
                        "union " + others.stream().map(Branch::name).toList()),
                parts.get(0).flow().union(others.stream().map(Branch::flow).toArray(Flow[]::new)),
                parts.stream().mapToLong(Branch::rows).sum(),
                input.key(),
                parts.stream().anyMatch(Branch::bunched),
                parts.stream().allMatch(Branch::rankable));
    }

    /** Goes on from the late rows of a keyed operator. */
    static Branch lateRows(JobDraft job, Branch results) {
        Flow late = ((KeyedResults) results.flow()).late();
        return map(job, new Branch(job.step(results, "late"), late, results.rows(), List.of(), true, true));
    }
}
