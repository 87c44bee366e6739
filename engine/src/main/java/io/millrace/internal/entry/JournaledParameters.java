package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.row.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The parameters of a journal as of some entry, which are a part of its {@link JournalCatalog}. An entry that sets some lists them in the same way.
 *
 * <pre>
 * list:       count | parameters
 * parameter:  name | type | first value | default | value | status
 * </pre>
 *
 * All is as {@link DataOutput} writes it. One thread at a time uses it.
 */
public final class JournaledParameters {
    private final Map<String, ParameterRecord> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    JournaledParameters() {}

    /** In the order of their names. */
    public List<ParameterRecord> all() {
        return List.copyOf(byName.values());
    }

    public Optional<ParameterRecord> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Adds a parameter that is not known yet, and returns what is known of it then. */
    public ParameterRecord assume(String name, ColumnType type, String value) {
        return byName.computeIfAbsent(name, absent -> ParameterRecord.assumed(name, type, value));
    }

    /** Adds those that are declared only later in the journal, each with its first value. */
    public void assumeFirstOf(JournaledParameters later) {
        later.all().forEach(known -> assume(known.name(), known.type(), known.first()));
    }

    void putAll(List<ParameterRecord> records) {
        records.forEach(record -> byName.put(record.name(), record));
    }

    static void write(List<ParameterRecord> records, DataOutput out) throws IOException {
        out.writeInt(records.size());
        for (ParameterRecord record : records) {
            record.write(out);
        }
    }

    static List<ParameterRecord> read(DataInput in) throws IOException {
        List<ParameterRecord> records = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            records.add(ParameterRecord.read(in));
        }
        return records;
    }

    /** The tail of an entry that sets some parameters. */
    static byte[] tailOf(List<ParameterRecord> records) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(records, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Those that an entry of {@link EntryType#SET_PARAMETERS} sets. */
    public static List<ParameterRecord> in(Entry entry) {
        byte[] tail = new byte[entry.bytes() - Entry.HEADER_BYTES];
        entry.copyTail(tail, tail.length);
        try {
            return read(new DataInputStream(new ByteArrayInputStream(tail)));
        } catch (IOException | IllegalArgumentException e) {
            throw new MillraceException("The parameters in a journal entry cannot be read: " + e, e);
        }
    }
}
