package io.millrace.internal.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RowFillerTest {
    private static final Schema SCHEMA = Values.EVERY_TYPE;

    private final RowLayout layout = new RowLayout(SCHEMA);
    private final RowFiller filler = new RowFiller(layout, 1);
    private final NativeRows rows = new NativeRows();
    private final Random random = new Random(3);

    @AfterEach
    void free() {
        rows.close();
    }

    @Test
    void valuesComeBackAndHaveTheSameBytesWhateverTheyReplaced() {
        for (int i = 0; i < 1000; i++) {
            Object[] values = Values.row(random, SCHEMA);
            for (Column column : SCHEMA.columns()) {
                NativeRows.set(filler, column, Values.of(random, column.type()));
                NativeRows.set(filler, column, values[column.index()]);
            }
            long row = rows.take(layout, filler);
            assertThat(NativeRows.read(layout, row)).containsExactly(values);
            assertThat(bytes(row)).isEqualTo(bytes(rows.write(layout, values)));
        }
    }

    @Test
    void copiesEveryTypeAndNull() {
        for (int i = 0; i < 500; i++) {
            long source = rows.write(layout, Values.row(random, SCHEMA));
            for (Column column : SCHEMA.columns()) {
                NativeRows.set(filler, column, Values.of(random, column.type()));
                filler.copy(column, NativeRows.view(layout, source), column);
            }
            assertThat(bytes(rows.take(layout, filler))).isEqualTo(bytes(source));
        }
    }

    @Test
    void copyChangesScaleAndWidthButNotFamily() {
        Row source = NativeRows.view(layout, rows.take(layout, filler.set(SCHEMA.decimal("narrow"), -35125000)));
        filler.copy(SCHEMA.column("wide"), source, SCHEMA.column("narrow"));
        assertThat(taken().get(SCHEMA.decimal("wide"))).isEqualTo("-3512.500000000000");
        assertThatThrownBy(() -> filler.copy(SCHEMA.column("int"), source, SCHEMA.column("time")))
                .hasMessage("Column 'int' is int64, so it cannot take 'time', which is timestamp.");
    }

    @Test
    void decimalThatDoesNotFitIsRefusedAndTheRowKept() {
        DecimalColumn tiny = SCHEMA.decimal("tiny");
        filler.set(tiny, 999).set(tiny, new BigDecimal("0.5" + "0".repeat(50))).set(tiny, -999);
        for (String value : List.of("1", "-1", "0.0001", "1e40", "1e-40", "1e999999999")) {
            assertThatThrownBy(() -> filler.set(tiny, new BigDecimal(value)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("does not fit column 'tiny', which is decimal(3,3)");
        }
        for (long unscaled : new long[] {1000, -1000, Long.MIN_VALUE}) {
            assertThatThrownBy(() -> filler.set(tiny, unscaled)).hasMessageContaining("does not fit");
        }
        assertThat(taken().unscaled(tiny)).isEqualTo(-999);
    }

    @Test
    void wideDecimalTakesEveryLongAndLeavesItsArgumentAlone() {
        Decimal argument = new Decimal().set(15, 1);
        filler.set(SCHEMA.decimal("middle"), Long.MIN_VALUE).set(SCHEMA.decimal("wide"), argument);
        assertThat(taken().get(SCHEMA.decimal("middle"))).isEqualTo(BigDecimal.valueOf(Long.MIN_VALUE));
        assertThat(argument.toBigDecimal()).isEqualTo("1.5");
    }

    @Test
    void textFromBytesIsTheSameAsFromCharacters() {
        for (int i = 0; i < 2000; i++) {
            TextColumn column = SCHEMA.text(List.of("short", "pair", "long").get(i % 3));
            String text = (String) Values.of(random, column.type());
            byte[] padded = ("xy" + text + "z".repeat(random.nextInt(9))).getBytes(StandardCharsets.UTF_8);
            filler.set(column, "x".repeat(column.type().precision()));
            long row = rows.take(layout, filler.set(column, padded, 2, text.getBytes(StandardCharsets.UTF_8).length));
            assertThat(bytes(row)).isEqualTo(bytes(rows.take(layout, filler.set(column, text))));
        }
    }

    @Test
    void textThatDoesNotFitIsRefusedAndTheRowKept() {
        TextColumn column = SCHEMA.text("short");
        filler.set(column, "PETR4");
        assertThatThrownBy(() -> filler.set(column, "ABCDEF")).hasMessageContaining("has 6 bytes");
        assertThatThrownBy(() -> filler.set(column, "ééé")).hasMessageContaining("has 6 bytes");
        assertThatThrownBy(() -> filler.set(column, "A\0")).hasMessageContaining("NUL");
        assertThatThrownBy(() -> filler.set(column, "A\uD800")).hasMessageContaining("not well-formed");
        byte[] bytes = {'A', 'A', 'A', 'A', 'A', 'A', 0, -1, 'A', 'A', 'A', 'A', 'A', 'A', 'A', 'A'};
        assertThatThrownBy(() -> filler.set(column, bytes, 0, 6)).hasMessageContaining("has 6 bytes");
        assertThatThrownBy(() -> filler.set(column, bytes, 5, 2)).hasMessageContaining("NUL");
        assertThatThrownBy(() -> filler.set(column, bytes, 7, 2)).hasMessageContaining("not well-formed");
        assertThatThrownBy(() -> filler.set(column, bytes, 14, 3)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(taken().get(column)).isEqualTo("PETR4");
    }

    @Test
    void handleMustBeOfAnEqualSchema() {
        Schema.Builder builder = Schema.builder();
        SCHEMA.columns().forEach(column -> builder.column(column.name(), column.type()));
        Int64Column twin = builder.build().int64("int");
        Int64Column foreign = builder.bool("more").build().int64("int");
        for (int i = 0; i < 2; i++) {
            filler.set(twin, 7);
            assertThatThrownBy(() -> filler.set(foreign, 8)).hasMessageContaining("Take the handle from the schema");
            Row row = taken();
            assertThat(row.get(twin)).isEqualTo(7);
            assertThatThrownBy(() -> row.get(foreign)).hasMessageContaining("Take the handle from the schema");
        }
    }

    @Test
    void aBatchGoesThroughARingToRowsAndBackAColumnAtATime() {
        int count = 50;
        RowFiller many = new RowFiller(layout, count);
        Object[][] values = new Object[count][];
        long[] stored = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = Values.row(random, SCHEMA);
            stored[i] = rows.allocate(layout.paddedBytes());
            many.begin(i);
            for (Column column : SCHEMA.columns()) {
                NativeRows.set(many, column, values[i][column.index()]);
            }
            many.end();
        }
        Batch loaded = new Batch(SCHEMA, count, new Timeline());
        List<NativeBuffer> buffers = new ArrayList<>();
        ColumnarRing ring = new ColumnarRing(
                layout,
                () -> {
                    buffers.add(new NativeBuffer(MemoryBudget.unlimited().account("ring"), 0));
                    return buffers.get(buffers.size() - 1);
                },
                () -> {});
        ring.enlarge(64);
        ring.add(many.batch(), IntStream.range(0, count).toArray(), 0, count, 0);
        ring.enlarge(128);
        IntStream.range(0, count).forEach(i -> ring.store(i, stored[i]));
        // From either half of the ring, and from rows.
        long[] handles = IntStream.range(0, count)
                .mapToLong(i -> i % 3 == 2 ? stored[i] : ColumnarRing.handleOf(i + 64 * (i % 3)))
                .toArray();
        ring.loadAll(handles, ColumnarRing.areAllCells(handles, 0, count), loaded, 0, count);
        buffers.forEach(NativeBuffer::close);
        for (int i = 0; i < count; i++) {
            assertThat(bytes(stored[i])).isEqualTo(bytes(rows.write(layout, values[i])));
            assertThat(NativeRows.read(new BatchRow(layout).wrap(loaded, i))).containsExactly(values[i]);
        }
    }

    @Test
    void rowAboveTheLimitIsRefused() {
        Schema.Builder builder = Schema.builder();
        IntStream.range(0, 256).forEach(i -> builder.text("c" + i, ColumnType.MAX_TEXT_BYTES));
        assertThatThrownBy(() -> new RowLayout(builder.build())).hasMessageContaining("fewer or narrower text");
    }

    private Row taken() {
        return NativeRows.view(layout, rows.take(layout, filler));
    }

    private byte[] bytes(long row) {
        return NativeRows.bytes(row, layout.rowBytes());
    }
}
