package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The sources, lanes and parameters of a journal as of some entry. It begins every journal file, so that a file can be read without
 * those before it, and it carries the version of all that the engine writes there. One thread at a time uses it.
 *
 * <pre>
 *  catalog: magic "MRCT" | version | flags | source count | sources | {@linkplain JournaledParameters parameters} | warm-up, each if a flag says so
 *  warm-up: count | (source name, time)...
 *  source:  name | column count | (name, type)... | lane count | lanes
 *  lane:    name | bounded | ended (1), left out (2), timed (4) | greatest time, if timed | position length, or -1 | position
 * </pre>
 *
 * All is as {@link DataOutput} writes it.
 */
public final class JournalCatalog {
    private static final int MAGIC = 0x4D52_4354;
    private static final int VERSION = 2;
    private static final int FINISHED_FLAG = 1;
    private static final int SAVEPOINT_FLAG = 2;
    private static final int PROVISIONAL_FLAG = 4;
    private static final int PARAMETERS_FLAG = 8;
    private static final int WARMED_FLAG = 16;

    private final List<SourceRecord> sources = new ArrayList<>();
    private final JournaledParameters parameters = new JournaledParameters();
    private final Map<String, Long> warmedUntil = new LinkedHashMap<>();
    private int flags;

    private JournalCatalog() {}

    /** The catalog of a journal that has no entry yet. */
    public static JournalCatalog of(Map<String, Schema> schemas) {
        JournalCatalog catalog = new JournalCatalog();
        schemas.forEach(catalog::addSource);
        return catalog;
    }

    public static JournalCatalog decode(byte[] encoded) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            if (in.readInt() != MAGIC) {
                throw new MillraceException("This journal was not written by a Millrace engine.");
            }
            int version = in.readInt();
            if (version > VERSION) {
                throw new MillraceException("The journal's entries are of version " + version
                        + ", and this Millrace reads up to version " + VERSION + ". Use a newer Millrace.");
            }
            JournalCatalog catalog = new JournalCatalog();
            catalog.flags = in.readByte();
            for (int source = 0, count = in.readInt(); source < count; source++) {
                catalog.sources.add(SourceRecord.read(source, in));
            }
            if ((catalog.flags & PARAMETERS_FLAG) != 0) {
                catalog.parameters.putAll(JournaledParameters.read(in));
            }
            for (int count = (catalog.flags & WARMED_FLAG) == 0 ? 0 : in.readInt(); count > 0; count--) {
                catalog.warmedUntil.put(in.readUTF(), in.readLong());
            }
            return catalog;
        } catch (IOException | IllegalArgumentException e) {
            throw new MillraceException("The journal's list of sources cannot be read: " + e, e);
        }
    }

    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(MAGIC);
            out.writeInt(VERSION);
            List<ParameterRecord> known = parameters.all();
            out.writeByte(known.isEmpty() ? flags : flags | PARAMETERS_FLAG);
            out.writeInt(sources.size());
            for (SourceRecord source : sources) {
                source.write(out);
            }
            if (!known.isEmpty()) {
                JournaledParameters.write(known, out);
            }
            if ((flags & WARMED_FLAG) != 0) {
                out.writeInt(warmedUntil.size());
                for (Map.Entry<String, Long> source : warmedUntil.entrySet()) {
                    out.writeUTF(source.getKey());
                    out.writeLong(source.getValue());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Adds a source that has no lanes yet. */
    public void addSource(String name, Schema schema) {
        sources.add(new SourceRecord(sources.size(), name, schema));
    }

    public List<SourceRecord> sources() {
        return sources;
    }

    public JournaledParameters parameters() {
        return parameters;
    }

    public Map<String, Schema> schemas() {
        Map<String, Schema> schemas = new LinkedHashMap<>();
        sources.forEach(source -> schemas.put(source.name(), source.layout().schema()));
        return Collections.unmodifiableMap(schemas);
    }

    public SourceRecord source(String name) {
        return sources.stream()
                .filter(source -> source.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new MillraceException("The journal has no source '" + name + "'. Its sources are "
                        + schemas().keySet() + "."));
    }

    /** Whether the journal's first entry follows a savepoint's state, and not an empty one. */
    public boolean isFromSavepoint() {
        return (flags & SAVEPOINT_FLAG) != 0;
    }

    public void markFromSavepoint() {
        flags |= SAVEPOINT_FLAG;
    }

    /** The last event time that a warm-up covered for a source, in lanes that this journal does not have. Without one, it is the beginning of time. */
    public long warmedUntil(String source) {
        return warmedUntil.getOrDefault(source, Nanos.BEGINNING);
    }

    public void markWarmed(String source, long untilNanos) {
        flags |= WARMED_FLAG;
        warmedUntil.put(source, untilNanos);
    }

    /** Whether the file that it begins, or the checkpoint that holds it, is part of an end that the next start takes back. */
    public boolean isProvisional() {
        return (flags & PROVISIONAL_FLAG) != 0;
    }

    public void setProvisional(boolean provisional) {
        flags = provisional ? flags | PROVISIONAL_FLAG : flags & ~PROVISIONAL_FLAG;
    }

    /** Gives the sources of these names other columns, and keeps their lanes. */
    void retype(Map<String, Schema> schemas) {
        sources.replaceAll(source -> source.withSchema(
                schemas.getOrDefault(source.name(), source.layout().schema())));
    }

    public boolean isFinished() {
        return (flags & FINISHED_FLAG) != 0;
    }

    /**
     * Takes note of the next entry. Readers trust a stored entry's lengths only once it has passed here, since a checksum
     * shows that bytes are as they were written, and not that they make sense.
     */
    public void apply(Entry entry) {
        check(entry.tailBytes(0) >= 0);
        EntryType type = entry.type();
        if (type == EntryType.FINISH) {
            check(entry.isBare(0));
            flags |= FINISHED_FLAG;
            sources.forEach(source -> source.lanes().forEach(LaneRecord::end));
            return;
        }
        if (type == EntryType.TICK) {
            check(entry.isBare(0));
            return;
        }
        if (type == EntryType.SET_PARAMETERS) {
            check(entry.isBare(entry.bytes() - Entry.HEADER_BYTES));
            parameters.putAll(JournaledParameters.in(entry));
            return;
        }
        check(entry.source() < sources.size());
        SourceRecord source = sources.get(entry.source());
        List<LaneRecord> lanes = source.lanes();
        long tailBytes = entry.tailBytes(source.layout().rowBytes());
        check(tailBytes >= 0);
        if (type == EntryType.OPEN_LANE) {
            check(entry.lane() == lanes.size());
            byte[] name = new byte[(int) tailBytes];
            entry.copyTail(name, name.length);
            lanes.add(new LaneRecord(lanes.size(), new String(name, StandardCharsets.UTF_8), entry.isBounded()));
            return;
        }
        check(entry.lane() >= 0 && entry.lane() < lanes.size());
        LaneRecord lane = lanes.get(entry.lane());
        if (entry.rowCount() > 0) {
            lane.noteRows(entry);
        }
        if (type == EntryType.LEAVE_OUT || entry.wakesLane()) {
            lane.setLeftOut(type == EntryType.LEAVE_OUT);
        }
        if (type == EntryType.END_LANE) {
            lane.end();
        } else if (type == EntryType.LEAVE_OUT || type == EntryType.RESET_LANE) {
            check(entry.isBare(0) && !lane.isEnded() && !lane.isBounded());
        } else if (type.hasNanos()) {
            check(entry.isBare(Long.BYTES) && !lane.isEnded());
            check(type == EntryType.QUIET ? entry.nanos() >= 0 && !lane.isBounded() : entry.nanos() != Nanos.END);
        } else if (entry.hasPosition()) {
            lane.takePosition(entry, (int) tailBytes);
        }
    }

    private static void check(boolean sound) {
        if (!sound) {
            throw new MillraceException("A journal entry does not agree with the sources and lanes before it.");
        }
    }
}
