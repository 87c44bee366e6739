package io.millrace.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedRowsTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .int64("n")
            .float64("x")
            .bool("b")
            .decimal("narrow", 18, 0)
            .decimal("wide", 38, 0)
            .text("tiny", 3)
            .text("note", 4096)
            .build();
    private static final RowLayout LAYOUT = new RowLayout(SCHEMA);
    private static final TimestampColumn TIME = SCHEMA.timestamp("time");
    private static final TextColumn NOTE = SCHEMA.text("note");
    private static final long[] BASES = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 255, 1L << 32};

    private final SymbolTable symbols = new SymbolTable();
    private final TextDictionary dictionary = new TextDictionary();
    private final PendingRows pending = new PendingRows(0, 0, LAYOUT, 0, LeapRule.BELIEVE_ALL, 2000, null);

    /** How one column's values are spread in one entry. */
    private record Spread(long base, int bits, int nullPercent, int longestText) {
        static Spread of(Random random) {
            return new Spread(
                    random.nextBoolean() ? BASES[random.nextInt(BASES.length)] : random.nextLong(),
                    Math.min(64, 8 * random.nextInt(9) + random.nextInt(2)),
                    new int[] {0, 0, 0, 1, 50, 99, 100}[random.nextInt(7)],
                    new int[] {0, 8, 17, 64, 65, 4096}[random.nextInt(6)]);
        }

        long word(Random random) {
            long mask = bits == 64 ? -1 : (1L << bits) - 1;
            return base + (mask & (random.nextBoolean() ? random.nextLong() : -random.nextInt(2)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 64, 1024})
    void rowsOfAnySpreadAreDecodedAsTheyWereSetWhicheverPartsAreAskedFor(int capacity) {
        Random random = new Random(capacity);
        RowsDecoder decoder = new RowsDecoder(LAYOUT, capacity, dictionary);
        BatchRow view = new BatchRow(LAYOUT);
        for (int entry = 0; entry < 200; entry++) {
            List<Spread> spreads =
                    SCHEMA.columns().stream().map(column -> Spread.of(random)).toList();
            List<Object[]> rows = new ArrayList<>();
            int count = new int[] {0, 1, 7, 8, 9, 63, 64, 65, 130, 1100}[random.nextInt(10)];
            while (rows.size() < count && !pending.isFull()) {
                rows.add(SCHEMA.columns().stream()
                        .map(column -> set(column, spreads.get(column.index()), random))
                        .toArray());
                pending.endRow();
            }
            try (Payload payload = send()) {
                decoder.wrap(payload.entry());
                int decoded = 0;
                while (decoder.next()) {
                    for (Column column : SCHEMA.columns()) {
                        // A column that nobody asks for is passed over.
                        int asked = random.nextInt(4) == 0 ? 0 : decoder.batch().count();
                        for (int i = 0; i < asked; i++) {
                            assertEquals(
                                    rows.get(decoded + i)[column.index()],
                                    get(view.wrap(decoder.batch(), i), column),
                                    column.name());
                        }
                    }
                    decoded += decoder.batch().count();
                }
                assertThat(decoded).isEqualTo(rows.size());
            }
        }
    }

    @Test
    void anEntryGivesTheExactRangeOfItsTimesAndIsRefusedIfThatContradictsTheirHeader() {
        Random random = new Random(1);
        RowsDecoder decoder = new RowsDecoder(LAYOUT, 1024, dictionary);
        for (int entry = 0; entry < 500; entry++) {
            Spread spread = Spread.of(random);
            long step = random.nextBoolean() ? 1 : 1000;
            long[] times = LongStream.generate(() -> spread.word(random) * step)
                    .limit(random.nextInt(2, 100))
                    .toArray();
            for (long time : times) {
                pending.row().set(TIME, time);
                pending.endRow();
            }
            try (Payload payload = send()) {
                decoder.wrap(payload.entry());
                decoder.next();
                decoder.noteTimeRange(TIME.index());
                long least = decoder.batch().timeline().leastTime(0, times.length);
                long greatest = decoder.batch().timeline().greatestTime(0, times.length);
                assertThat(least).isEqualTo(LongStream.of(times).min().orElseThrow());
                assertThat(greatest).isEqualTo(LongStream.of(times).max().orElseThrow());

                long stored = PackedRows.columnsEnd(payload.entry()) + (entry % 2) * (long) Long.BYTES;
                Memory.putLong(stored, entry % 2 == 0 || least == greatest ? least + 1 : least);
                assertThatThrownBy(() -> decoder.noteTimeRange(TIME.index())).hasMessageContaining("malformed");
            }
        }
    }

    private Object set(Column column, Spread spread, Random random) {
        if (random.nextInt(100) < spread.nullPercent()) {
            return null;
        }
        RowFiller row = pending.row();
        long word = spread.word(random);
        if (column instanceof TextColumn text) {
            int most = Math.min(spread.longestText(), column.type().precision());
            String value = "xyz"
                    .substring(0, 1 + random.nextInt(3))
                    .repeat(most)
                    .substring(0, random.nextInt(4) == 0 ? most : random.nextInt(Math.min(most, 20) + 1));
            if (value.length() <= TextDictionary.MAX_TEXT_BYTES && word % 2 == 0) {
                row.setId(text, symbols.register(value.getBytes(StandardCharsets.UTF_8)));
            } else {
                row.set(text, value);
            }
            return value;
        } else if (column instanceof DecimalColumn decimal) {
            BigInteger digits = BigInteger.valueOf(word).shiftLeft(column.type().precision() > 18 ? spread.bits() : 0);
            BigDecimal value = new BigDecimal(
                    digits.remainder(BigInteger.TEN.pow(column.type().precision())));
            row.set(decimal, value);
            return value;
        } else if (column instanceof BoolColumn bool) {
            row.set(bool, word % 2 == 0);
            return word % 2 == 0;
        } else if (column instanceof Float64Column real) {
            row.set(real, Double.longBitsToDouble(word));
            return Double.longBitsToDouble(word);
        } else if (column instanceof Int64Column integer) {
            row.set(integer, word);
        } else {
            row.set(TIME, word);
        }
        return word;
    }

    private static Object get(Row row, Column column) {
        return row.isNull(column)
                ? null
                : switch (column.type().family()) {
                    case TIMESTAMP -> row.get((TimestampColumn) column);
                    case INT64 -> row.get((Int64Column) column);
                    case FLOAT64 -> row.get((Float64Column) column);
                    case BOOL -> row.get((BoolColumn) column);
                    case DECIMAL -> row.get((DecimalColumn) column);
                    case TEXT -> row.get((TextColumn) column);
                };
    }

    private Payload send() {
        Payload payload = Payload.of(pending, symbols);
        pending.clear();
        payload.entry().defineIn(dictionary);
        return payload;
    }

    private int bytesOf(int rows, IntConsumer fill) {
        for (int i = 0; i < rows; i++) {
            fill.accept(i);
            pending.endRow();
        }
        try (Payload payload = send()) {
            return payload.size();
        }
    }

    @Test
    void aColumnTakesAsManyBytesAsItsRangeNeedsWhateverItsNulls() {
        int constant = bytesOf(16, i -> pending.row().set(TIME, Long.MIN_VALUE));
        for (int width = 1; width <= 8; width++) {
            long range = -1L >>> (64 - 8 * width);
            assertThat(bytesOf(16, i -> pending.row().set(TIME, Long.MIN_VALUE + (i % 2) * range)))
                    .isEqualTo(constant + 16 * width);
        }
        assertThat(bytesOf(16, i -> pending.row().set(TIME, Long.MIN_VALUE).setNull(i % 2 == 0 ? TIME : NOTE)))
                .isEqualTo(constant + 2);
    }

    @Test
    void textThatNeverRepeatsGoesInlineAtItsOwnLength() {
        int blank = bytesOf(1000, i -> pending.row().set(NOTE, "same"));
        int bytes = 0;
        for (int entry = 0; entry < 20; entry++) {
            int first = 1_000_000 + 1000 * entry;
            bytes = bytesOf(1000, i -> pending.row().set(NOTE, "order-" + (first + i)));
        }
        assertThat(bytes).isBetween(13_000, blank + 13_000);
        assertThat(dictionary.idBound()).isLessThanOrEqualTo(16_384);
    }

    @Test
    void textsThatAreTakenInUnaskedHaveIdsOfSixteenBits() {
        for (int entry = 0; entry < 1030; entry++) {
            int first = 64 * entry;
            bytesOf(1000, i -> pending.row().set(NOTE, "text" + (first + i % 64)));
        }
        assertThat(dictionary.idBound()).isEqualTo(1 << 16);
    }

    @Test
    void aTextIsDefinedOnceUntilAReaderMayBeginAnew() {
        IntConsumer fill = i -> pending.row().set(NOTE, "text" + i % 10);
        int first = bytesOf(100, fill);
        assertThat(bytesOf(100, fill)).isEqualTo(first - 10 * (PackedRows.DEFINITION_HEADER_BYTES + 5));
        symbols.defineAgain();
        assertThat(bytesOf(100, fill)).isEqualTo(first);
    }

    @Test
    void anEntryRecordsTheLeastAndGreatestTimeOfItsOwnRows() {
        assertThat(timesOf(pending, 5, -9, 70, 3)).containsExactly(-9, 70);
        assertThat(timesOf(pending, 4)).containsExactly(4, 4);
        assertThat(timesOf(pending, Long.MAX_VALUE - 1, Long.MIN_VALUE))
                .containsExactly(Long.MIN_VALUE, Long.MAX_VALUE - 1);
        assertThat(timesOf(new PendingRows(0, 0, LAYOUT, -1, LeapRule.BELIEVE_ALL, 10, null), 4))
                .containsExactly(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private long[] timesOf(PendingRows rows, long... times) {
        for (long time : times) {
            rows.row().set(TIME, time);
            rows.endRow();
        }
        rows.row().set(TIME, 1000);
        try (Payload payload = Payload.of(rows, symbols)) {
            rows.clear();
            long at = PackedRows.columnsEnd(payload.entry());
            return new long[] {Memory.getLong(at), Memory.getLong(at + Long.BYTES)};
        }
    }
}
