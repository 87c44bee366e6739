package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.PayloadRewriter;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows the entries from before a source gained or widened columns as if it had always had those. Each file's head has the types of its
 * own entries, and no file is ever rewritten. One thread uses it.
 */
public final class Widening implements PayloadRewriter {
    private final Map<String, Schema> schemas;

    /** Those of the newest file. A parameter that was added later has its first value in the files before, too. */
    private final JournaledParameters parameters;

    /** For each source of the current file, by its number; null where its types are the same. */
    private final List<@Nullable RowsWidener> wideners = new ArrayList<>();

    private final Entry entry = new Entry();
    private @Nullable NativeBuffer buffer;
    private long address;

    private Widening(Map<String, Schema> schemas, JournaledParameters parameters) {
        this.parameters = parameters;
        this.schemas = schemas;
    }

    /** Opens a cursor whose sources have the columns of the journal's newest file, or else those wanted, where these {@linkplain #holds hold} them. */
    public static JournalCursor open(Path journalDir, Map<String, Schema> wanted) {
        JournaledParameters parameters;
        Map<String, Schema> schemas;
        try (JournalCursor newest = JournalCursor.open(journalDir)) {
            newest.seekFileAt(Long.MAX_VALUE);
            JournalCatalog catalog = JournalCatalog.decode(newest.preamble());
            schemas = new LinkedHashMap<>(catalog.schemas());
            parameters = catalog.parameters();
        }
        schemas.replaceAll((name, stored) ->
                wanted.containsKey(name) && holds(wanted.get(name), stored) ? wanted.get(name) : stored);
        JournalCursor cursor = JournalCursor.open(journalDir);
        try {
            cursor.showThrough(new Widening(schemas, parameters));
            return cursor;
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    /** Whether a schema has just the columns of a stored one, each with the same type or a wider one. */
    public static boolean widens(Schema schema, Schema stored) {
        return schema.columns().size() == stored.columns().size() && holds(schema, stored);
    }

    /** Like {@link #widens}, but the schema may have more columns among those. */
    public static boolean holds(Schema schema, Schema stored) {
        List<Column> kept = schema.columns().stream()
                .filter(column -> stored.has(column.name()))
                .toList();
        return kept.size() == stored.columns().size()
                && stored.columns().stream().allMatch(was -> {
                    Column now = kept.get(was.index());
                    return now.name().equals(was.name()) && now.type().widens(was.type());
                });
    }

    /** Gives a catalog's sources these columns, and adds the sources that it lacks, in order. */
    public static JournalCatalog adapt(JournalCatalog catalog, Map<String, Schema> schemas) {
        catalog.retype(schemas);
        Set<String> known = catalog.schemas().keySet();
        schemas.forEach((name, schema) -> {
            if (!known.contains(name)) {
                catalog.addSource(name, schema);
            }
        });
        return catalog;
    }

    @Override
    public byte[] preamble(byte[] stored) {
        JournalCatalog catalog = adapt(JournalCatalog.decode(stored), schemas);
        catalog.parameters().assumeFirstOf(parameters);
        return catalog.encode();
    }

    @Override
    public boolean beginFile(byte[] storedPreamble) {
        wideners.clear();
        JournalCatalog.decode(storedPreamble).schemas().forEach((name, stored) -> {
            Schema wide = schemas.getOrDefault(name, stored);
            if (!holds(wide, stored)) {
                throw new MillraceException(
                        "The columns of '" + name + "' were widened while the journal was being read. Read it again.");
            }
            wideners.add(wide.equals(stored) ? null : new RowsWidener(stored, wide));
        });
        return wideners.stream().anyMatch(Objects::nonNull);
    }

    @Override
    public int rewrite(long stored, int bytes) {
        entry.wrap(stored, bytes);
        boolean hasRows =
                bytes >= Entry.HEADER_BYTES && entry.type() == EntryType.ROWS && entry.source() < wideners.size();
        RowsWidener widener = hasRows ? wideners.get(entry.source()) : null;
        if (widener == null) {
            address = stored;
            return bytes;
        }
        long mostBytes = widener.mostBytes(entry);
        if (buffer == null) {
            buffer = new NativeBuffer(MemoryBudget.unlimited().account("widening"), mostBytes);
        }
        address = buffer.ensure(mostBytes);
        return widener.write(entry, address);
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
        }
    }
}
