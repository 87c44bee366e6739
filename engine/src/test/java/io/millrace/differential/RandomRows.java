package io.millrace.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.util.List;

/** A source's schema, and values for it. All sources have the same column names, in their own order and widths. */
final class RandomRows {
    /** The integer key. Its values may be too large to sum, and so may those of any column that is named after it. */
    static final String ACCOUNT = "account";

    private static final List<String> VENUES = List.of("N", "ARCA", "", "€", "bats");
    private static final List<Double> SPECIAL_DOUBLES =
            List.of(0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE);
    private static final List<Long> EXTREME_ACCOUNTS = List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L);

    private final InputShape shape;
    private final Schema schema;
    private final int[] nullPercent;
    private final boolean extremes;
    private long serial;

    RandomRows(Dice dice, InputShape shape, Schema schema) {
        this.shape = shape;
        this.schema = schema;
        boolean nulls = dice.percent(70);
        nullPercent = schema.columns().stream()
                .mapToInt(column -> nulls ? dice.oneOf(0, 0, 0, 1, 10, 10, 60) : 0)
                .toArray();
        extremes = dice.percent(25);
    }

    /** Most are narrow enough for 1,024 rows to fit a batch. */
    static Schema schema(Dice dice) {
        List<String> columns = List.of(
                "time timestamp",
                "symbol text(" + dice.oneOf(8, 8, 12, 32) + ")",
                "venue text(4)",
                ACCOUNT + " int64",
                "size int64",
                "price " + (dice.percent(70) ? "decimal(18,4)" : "decimal(9,2)"),
                "wide decimal(30,4)",
                "ratio float64",
                "buy bool",
                "ref text(" + dice.oneOf(8, 20, 36) + ")",
                "note text(" + dice.oneOf(16, 40, 40, 64, 64, 600) + ")",
                "sent timestamp");
        Schema.Builder schema = Schema.builder();
        for (String column : dice.percent(50) ? columns : dice.shuffled(columns)) {
            int space = column.indexOf(' ');
            schema.column(column.substring(0, space), ColumnType.parse(column.substring(space + 1)));
        }
        return schema.build();
    }

    void fill(Dice dice, RowBuilder row, long timeNanos) {
        serial++;
        for (Column column : schema.columns()) {
            if (column.name().equals("time")) {
                row.set((TimestampColumn) column, timeNanos);
            } else if (!dice.percent(nullPercent[column.index()])) {
                set(dice, row, column, timeNanos);
            }
        }
    }

    private void set(Dice dice, RowBuilder row, Column column, long timeNanos) {
        int width = column.type().precision();
        switch (column.name()) {
            case "symbol" -> row.set((TextColumn) column, symbol(shape.nextKey(dice), width));
            case "venue" -> row.set((TextColumn) column, dice.pick(VENUES));
            case ACCOUNT -> row.set((Int64Column) column, account(shape.nextKey(dice)));
            case "size" -> row.set((Int64Column) column, dice.percent(3) ? -dice.between(0, 5) : dice.magnitude(1000));
            case "price" -> row.set((DecimalColumn) column, price(dice, width));
            case "wide" -> row.set((DecimalColumn) column, wide(dice));
            case "ratio" -> row.set((Float64Column) column, ratio(dice));
            case "buy" -> row.set((BoolColumn) column, dice.percent(55));
            case "ref" -> row.set((TextColumn) column, "#".repeat(width - 8) + Long.toString(serial * 7919, 36));
            case "note" -> {
                byte[] utf8 = ("__" + note(dice, width)).getBytes(UTF_8);
                row.set((TextColumn) column, utf8, 2, utf8.length - 2);
            }
            case "sent" -> row.set((TimestampColumn) column, timeNanos - dice.below(1_000_000));
            default -> throw new IllegalArgumentException("There are no values for " + column + ".");
        }
    }

    /** Where there is room, some symbols differ only after a long common prefix. */
    private static String symbol(int key, int width) {
        if (key % 5 == 2 && width >= 32) {
            return "OPT-2026-03-20-CALL-00000" + key;
        }
        return key == 6 ? "" : (key % 7 == 3 ? "é" : "S") + key;
    }

    private long account(int key) {
        if (!extremes) {
            return key - 3L;
        }
        return key < EXTREME_ACCOUNTS.size() ? EXTREME_ACCOUNTS.get(key) : Dice.mix(key);
    }

    /** A few extreme prices add up to more than 64 bits. */
    private long price(Dice dice, int digits) {
        if (extremes && digits == 18 && dice.percent(40)) {
            return (999_999_999_999_999_999L - dice.below(1000)) * (dice.percent(80) ? 1 : -1);
        }
        return 1_000_000 + dice.between(-300, 300) * 25L;
    }

    private static BigDecimal wide(Dice dice) {
        BigDecimal value = BigDecimal.valueOf(dice.anyLong() >> dice.oneOf(0, 0, 40), 4);
        return value.multiply(BigDecimal.valueOf(dice.magnitude(100)));
    }

    /** Magnitudes differ widely, so that a sum shows the order of its terms. */
    private double ratio(Dice dice) {
        if (extremes && dice.percent(1)) {
            return dice.pick(SPECIAL_DOUBLES);
        }
        return Math.scalb(dice.between(-9999, 9999) / 7.0, dice.between(-20, 20));
    }

    private String note(Dice dice, int width) {
        if (dice.percent(50)) {
            return "note " + dice.between(0, 20);
        }
        String unique = "😀" + serial;
        int room = width - unique.getBytes(UTF_8).length;
        return "x".repeat(dice.percent(20) ? room : dice.between(0, room)) + unique;
    }
}
