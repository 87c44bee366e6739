package io.millrace.internal.entry;

import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A source's schema and lanes, as the journal's entries so far have left them. It belongs to the thread that owns the
 * {@link JournalCatalog}.
 *
 * @param lanes in the order that they were opened. Only the catalog changes the list, and any thread may read their names.
 */
public record SourceRecord(int index, String name, RowLayout layout, List<LaneRecord> lanes) {
    SourceRecord(int index, String name, Schema schema) {
        this(index, name, new RowLayout(schema), new CopyOnWriteArrayList<>());
    }

    static SourceRecord read(int index, DataInput in) throws IOException {
        String name = in.readUTF();
        Schema.Builder schema = Schema.builder();
        for (int columns = in.readInt(); columns > 0; columns--) {
            schema.column(in.readUTF(), ColumnType.parse(in.readUTF()));
        }
        SourceRecord source = new SourceRecord(index, name, schema.build());
        for (int lane = 0, lanes = in.readInt(); lane < lanes; lane++) {
            source.lanes.add(LaneRecord.read(lane, in));
        }
        return source;
    }

    SourceRecord withSchema(Schema schema) {
        return new SourceRecord(index, name, new RowLayout(schema), new CopyOnWriteArrayList<>(lanes));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeInt(layout.schema().columns().size());
        for (Column column : layout.schema().columns()) {
            out.writeUTF(column.name());
            out.writeUTF(column.type().toString());
        }
        out.writeInt(lanes.size());
        for (LaneRecord lane : lanes) {
            lane.write(out);
        }
    }

    /** The lane of this name, if there is one. It must be of the kind that it was opened as. */
    public @Nullable LaneRecord findLane(String laneName, boolean bounded) {
        for (LaneRecord lane : lanes) {
            if (lane.name().equals(laneName)) {
                if (lane.isBounded() != bounded) {
                    throw new IllegalArgumentException("The lane '" + laneName + "' was opened as "
                            + (bounded ? "live" : "bounded") + ", and must stay so.");
                }
                return lane;
            }
        }
        return null;
    }

    /** A source ends with the last of its lanes. */
    public boolean isEnded() {
        return !lanes.isEmpty() && lanes.stream().allMatch(LaneRecord::isEnded);
    }
}
