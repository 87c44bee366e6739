package io.millrace.internal.operator.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyIdsTest {
    private static final Schema PAIRS = Schema.builder().int64("a").int64("b").build();
    private static final int ROWS = 500;

    /** The key of each id, and the id of each key, since ids were last forgotten. */
    private static final class Model implements KeyIds.Notes {
        final Map<Integer, List<Long>> keys = new HashMap<>();
        final Map<List<Long>, Integer> ids = new HashMap<>();

        @Override
        public void growTo(int idBound) {}

        @Override
        public void clear() {
            keys.clear();
            ids.clear();
        }
    }

    @Test
    void keysWithTheSameLowBitsHaveOneIdEachAndShareNone() {
        Random random = new Random(1);
        KeyIds keyIds = new KeyIds();
        Model model = keyIds.add(new Model());
        Batch batch = new Batch(PAIRS, ROWS, new Timeline());
        int[] ids = new int[ROWS];
        for (int round = 0; round < 100; round++) {
            batch.clearColumns();
            for (int row = 0; row < ROWS; row++) {
                batch.column(0).set(row, random.nextInt(3));
                batch.column(1)
                        .set(row, 5L * round + random.nextInt(40) + (random.nextLong(-1, 2) << (12 + 20 * (row % 3))));
                if (round % 4 == 0 && row % 50 == 0) {
                    batch.column(0).setNull(row);
                }
            }
            batch.selectFirst(ROWS);
            keyIds.assign(batch, new int[] {0, 1}, ids);
            for (int row = 0; row < ROWS; row++) {
                List<Long> key = List.of(
                        batch.column(0).isNull(row) ? -1 : batch.column(0).words()[row],
                        batch.column(1).words()[row]);
                int id = ids[row];
                if (id != KeyIds.NONE) {
                    assertThat(model.keys.computeIfAbsent(id, absent -> key)).isEqualTo(key);
                    assertThat(model.ids.computeIfAbsent(key, absent -> id)).isEqualTo(id);
                }
            }
        }
        assertThat(model.ids).hasSizeGreaterThan(1_000);
    }
}
