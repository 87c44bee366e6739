package io.millrace.parquet.internal.write;

import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Gathers rows into row groups. A group ends with the row that fills it, so the bytes follow from the rows alone. The state has the
 * unfinished group and the footer so far, and a draft is that group and the footer.
 */
final class ParquetEncoder implements OutputEncoder<Row> {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    /** The values of a row group, before compression. Each checkpoint copies up to this much. */
    private static final int GROUP_BYTES = 4 << 20;

    private final ColumnBuffer[] columns;
    private final List<SchemaElement> elements = new ArrayList<>();
    private final OutputBuffer out;
    private final List<RowGroup> groups = new ArrayList<>();
    private int heldRows;
    private int heldBytes;

    ParquetEncoder(Schema schema, boolean withKind, OutputBuffer out) {
        this.out = out;
        columns = Stream.concat(
                        schema.columns().stream().map(ColumnBuffers::of),
                        withKind ? Stream.of(ColumnBuffers.ofKind()) : Stream.empty())
                .toArray(ColumnBuffer[]::new);
        elements.add(new SchemaElement("schema").setNum_children(columns.length));
        Arrays.stream(columns).forEach(column -> elements.add(column.element));
    }

    @Override
    public void begin() {
        out.write(MAGIC);
    }

    @Override
    public void write(Row row) throws IOException {
        for (ColumnBuffer column : columns) {
            heldBytes += column.add(row);
        }
        heldRows++;
        if (heldBytes >= GROUP_BYTES) {
            endGroup();
        }
    }

    @Override
    public void endBlock() throws IOException {
        endGroup();
        Arrays.stream(columns).forEach(ColumnBuffer::free);
    }

    private void endGroup() throws IOException {
        if (heldRows > 0) {
            groups.add(addGroup());
            Arrays.stream(columns).forEach(ColumnBuffer::clear);
            heldRows = 0;
            heldBytes = 0;
        }
    }

    private RowGroup addGroup() throws IOException {
        RowGroup last = groups.isEmpty() ? null : groups.get(groups.size() - 1);
        long start = last == null ? MAGIC.length : last.getFile_offset() + last.getTotal_compressed_size();
        long offset = start;
        long plainBytes = 0;
        List<ColumnChunk> chunks = new ArrayList<>();
        for (ColumnBuffer column : columns) {
            ColumnChunk chunk = Chunks.write(column, offset, out);
            chunks.add(chunk);
            offset += chunk.getMeta_data().getTotal_compressed_size();
            plainBytes += chunk.getMeta_data().getTotal_uncompressed_size();
        }
        return new RowGroup(chunks, plainBytes, heldRows)
                .setFile_offset(start)
                .setTotal_compressed_size(offset - start);
    }

    @Override
    public void draft() throws IOException {
        List<RowGroup> all = new ArrayList<>(groups);
        if (heldRows > 0) {
            all.add(addGroup());
        }
        int start = out.length();
        Util.writeFileMetaData(footer(all), out);
        Chunks.writeInt(out.length() - start, out);
        out.write(MAGIC);
    }

    private FileMetaData footer(List<RowGroup> all) {
        // Readers trust the statistics of text and decimals only if the order is stated.
        return new FileMetaData(
                        1,
                        elements,
                        all.stream().mapToLong(RowGroup::getNum_rows).sum(),
                        all)
                .setCreated_by("millrace version 1")
                .setColumn_orders(Collections.nCopies(columns.length, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }

    /** The magic, the length and bytes of the footer so far, the count of held rows, and what each column holds. */
    @Override
    public ByteBuffer state() throws IOException {
        OutputBuffer footer = new OutputBuffer();
        Util.writeFileMetaData(footer(groups), footer);
        ByteBuffer state =
                ByteBuffer.allocate(MAGIC.length + (2 + columns.length) * Integer.BYTES + footer.length() + heldBytes);
        state.put(MAGIC)
                .putInt(footer.length())
                .put(footer.array(), 0, footer.length())
                .putInt(heldRows);
        Arrays.stream(columns).forEach(column -> column.save(state));
        return state.flip();
    }

    @Override
    public void resume(ByteBuffer state) throws IOException {
        if (state.getInt() != ByteBuffer.wrap(MAGIC).getInt()) {
            throw new OutputMismatchException(
                    Message.of(
                            "An output has had another format than Parquet so far. Resume with the one that it had."),
                    null);
        }
        byte[] footer = new byte[state.getInt()];
        state.get(footer);
        FileMetaData stored = Util.readFileMetaData(new ByteArrayInputStream(footer));
        if (!stored.getSchema().equals(elements)) {
            String words =
                    "A Parquet file has been begun with other types than the results now have, and cannot change them."
                            + " Resume with the types as they were. A live job can take wider ones after a clean stop.";
            throw new OutputMismatchException(Message.of(words), null);
        }
        groups.addAll(stored.getRow_groups());
        heldRows = state.getInt();
        for (ColumnBuffer column : columns) {
            heldBytes += column.restore(state, heldRows);
        }
    }
}
