package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.records.TextFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys met in rows of JSON, as a tree that leads to each one's cell without making its dotted path again. */
final class JsonKeys {
    /** The cell of a key that is no column. */
    static final int NONE = -1;

    /** How many elements of an array within a row can be columns, as in {@code bids.0.price}. */
    static final int MOST_ELEMENTS = 10;

    private static final int MOST_KEYS = 2 * TextFormat.MAX_COLUMNS;
    private static final int MOST_PATH_CHARS = 1024;
    private static final List<String> INDEXES =
            IntStream.range(0, MOST_ELEMENTS).mapToObj(Integer::toString).toList();

    final Key root = new Key("", NONE);

    private final Map<String, Integer> cells = new LinkedHashMap<>();
    private final boolean learning;
    private int keys;

    /** A place in a row. */
    static final class Key {
        final String path;
        final Map<String, Key> children = new HashMap<>();
        int cell;

        /** Whether a key that is no column has been judged, and if so the fault of a row that has it. */
        boolean judged;

        /** Whether it has been an array with more elements than can be columns. */
        boolean wasLong;

        @Nullable
        String fault;

        private Key(String path, int cell) {
            this.path = path;
            this.cell = cell;
        }
    }

    /** @param learning whether a new key with a value becomes a column */
    JsonKeys(List<String> columns, boolean learning) {
        this.learning = learning;
        columns.forEach(column -> cells.putIfAbsent(column, cells.size()));
    }

    List<String> columns() {
        return List.copyOf(cells.keySet());
    }

    int width() {
        return cells.size();
    }

    /** The key under another, or null if it is none to follow. */
    @Nullable
    Key child(Key parent, String name) {
        Key child = parent.children.get(name);
        if (child == null && parent.path.length() + name.length() <= MOST_PATH_CHARS) {
            String path = parent.equals(root) ? name : parent.path + "." + name;
            child = new Key(path, cells.getOrDefault(path, NONE));
            // Keys may be data, such as ids, and must not fill the heap.
            if (keys < MOST_KEYS) {
                keys++;
                parent.children.put(name, child);
            }
        }
        return child;
    }

    @Nullable
    Key element(Key parent, int index) {
        return index < MOST_ELEMENTS ? child(parent, INDEXES.get(index)) : null;
    }

    /** The cell of a key that has a plain value, or {@link #NONE}. */
    int cellOfValue(Key key) {
        if (key.cell == NONE && learning && cells.size() <= TextFormat.MAX_COLUMNS) {
            cells.putIfAbsent(key.path, cells.size());
            key.cell = cells.getOrDefault(key.path, NONE);
        }
        return key.cell;
    }
}
