package io.millrace.sql.internal.expression;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchFilter;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;
import io.millrace.sql.Queries;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes batches from the lines that {@link Queries} takes. Each is good until the next is made. */
final class Batches {
    private final Random random;
    private final RowFiller filler;
    private final Batch batch;
    private final TextDictionary dictionary = new TextDictionary();
    private final Map<String, Integer> ids = new HashMap<>();

    Batches(Schema schema, long seed) {
        random = new Random(seed);
        filler = new RowFiller(new RowLayout(schema), 1);
        batch = new Batch(schema, Batch.MAX_ROWS, new Timeline());
    }

    /** The positions that a filter keeps. */
    static List<Integer> select(RowFilter filter, Batch rows) {
        int[] kept = new int[rows.count()];
        int count = ((BatchFilter) filter).select(rows, kept);
        return Arrays.stream(kept, 0, count).boxed().toList();
    }

    /** The lines at the first positions. */
    Batch of(List<String> lines) {
        fill(lines, IntStream.range(0, lines.size()).toArray(), false);
        batch.selectFirst(lines.size());
        return batch;
    }

    /** The lines at random positions with rubbish between them, and at times with text as ids. */
    Batch scattered(List<String> lines) {
        int bound = Math.min(Batch.MAX_ROWS, Math.max(1, lines.size()) * (1 + random.nextInt(4)));
        fill(
                lines,
                random.ints(0, bound).distinct().limit(lines.size()).sorted().toArray(),
                random.nextBoolean());
        return batch;
    }

    private void fill(List<String> lines, int[] positions, boolean withIds) {
        if (random.nextBoolean()) {
            dictionary.clear();
            ids.clear();
        }
        batch.clearColumns();
        for (int column = 0; column < batch.columnCount(); column++) {
            Vector vector = batch.column(column);
            Arrays.setAll(vector.words(), i -> random.nextInt(3) == 0 ? 0 : random.nextLong());
            Arrays.setAll(vector.highs(), i -> random.nextLong());
            vector.useIds(withIds && vector.isText() ? dictionary : null);
        }
        for (int i = 0; i < positions.length; i++) {
            filler.clear();
            Queries.fill(filler, lines.get(i));
            filler.end();
            for (int column = 0; column < batch.columnCount(); column++) {
                copy(filler.batch().column(column), batch.column(column), positions[i]);
            }
        }
        batch.select(positions, positions.length);
    }

    private void copy(Vector from, Vector into, int position) {
        if (from.isNull(0)) {
            into.setNull(position);
        } else if (into.dictionary() == null) {
            into.copy(position, from, 0);
        } else {
            byte[] text = new byte[from.type().precision()];
            int length = from.pool().read(from.reference(0), text, 0);
            String key = new String(text, 0, length, StandardCharsets.UTF_8);
            if (ids.putIfAbsent(key, ids.size() + 1) == null) {
                dictionary.define(ids.size(), dictionary.pool().add(text, 0, length));
            }
            into.set(position, ids.get(key));
        }
    }
}
