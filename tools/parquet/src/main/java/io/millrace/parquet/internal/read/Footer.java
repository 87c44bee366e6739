package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** What reading needs of a file's metadata, checked against the file's size. The schema has a column for each field. */
record Footer(FileVersion file, List<Field> fields, Schema schema, List<Group> groups) {
    /** {@code PAR1}, with which a file begins and ends. */
    static final int MAGIC = 0x5041_5231;

    /** {@code PARE}, in its place where the footer is encrypted. */
    static final int ENCRYPTED_MAGIC = 0x5041_5245;

    private static final int TAIL_BYTES = 8;
    private static final int MOST_BYTES = 256 << 20;
    private static final int LONGEST_NAME = 1024;
    private static final String ENCRYPTED = "this Parquet file is encrypted. Write a copy without encryption";

    /** A row group that has rows, with a chunk for each field that has values. */
    record Group(long rows, List<@Nullable Chunk> chunks) {
        Chunk chunk(int field) {
            return Objects.requireNonNull(chunks.get(field));
        }
    }

    static Footer read(FileVersion file) throws IOException {
        try {
            byte[] bytes = new byte[length(file)];
            long start = file.sizeBytes() - TAIL_BYTES - bytes.length;
            file.read(start, bytes, 0, bytes.length);
            FileMetaData metadata = new FileMetaData();
            Thrift.read(metadata, bytes, 0, bytes.length);
            if (metadata.isSetEncryption_algorithm()) {
                throw new IOException(ENCRYPTED);
            }
            return of(file, metadata, start);
        } catch (FormatException e) {
            throw e.in("its footer");
        }
    }

    private static int length(FileVersion file) throws IOException {
        ByteBuffer ends = ByteBuffer.allocate(Integer.BYTES + TAIL_BYTES);
        file.read(0, ends.array(), 0, (int) Math.min(Integer.BYTES, file.sizeBytes()));
        if (ends.getInt(0) == ENCRYPTED_MAGIC) {
            throw new IOException(ENCRYPTED);
        } else if (ends.getInt(0) != MAGIC) {
            throw new IOException(
                    file.sizeBytes() == 0
                            ? "it is empty, and even a Parquet file with no rows has a footer. Get a whole copy"
                            : "it is named as Parquet, but does not start with PAR1. Get a sound copy, or rename it if it is text");
        }
        if (file.sizeBytes() >= ends.capacity()) {
            file.read(file.sizeBytes() - TAIL_BYTES, ends.array(), Integer.BYTES, TAIL_BYTES);
        }
        if (ends.getInt(TAIL_BYTES) != MAGIC) {
            throw new IOException(
                    "this Parquet file has no footer, so it is cut short or still being written. Get a whole copy");
        }
        int length = Integer.reverseBytes(ends.getInt(Integer.BYTES));
        require(length > 0 && length <= file.sizeBytes() - ends.capacity(), "the length is wrong");
        if (length > Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 16)) {
            throw new IOException("its Parquet footer claims " + length
                    + " bytes, which is too many. If the file is sound, write it with fewer row groups");
        }
        return length;
    }

    private static Footer of(FileVersion file, FileMetaData metadata, long dataEnd) throws IOException {
        List<SchemaElement> elements = metadata.getSchema();
        List<Field> fields = new ArrayList<>();
        List<Integer> firstLeaves = new ArrayList<>();
        int leaves = 0;
        // The tree is listed depth first, after its root.
        long descendants = 0;
        for (int i = 1; i < elements.size(); i++) {
            SchemaElement element = elements.get(i);
            if (descendants == 0) {
                fields.add(Field.of(element));
                firstLeaves.add(leaves);
            } else {
                descendants--;
            }
            descendants += Math.max(0, element.getNum_children());
            leaves += element.getNum_children() <= 0 && element.isSetType() ? 1 : 0;
        }
        require(
                !elements.isEmpty()
                        && descendants == 0
                        && fields.size() == elements.get(0).getNum_children(),
                "the schema is incomplete");
        List<Group> groups = new ArrayList<>();
        long rows = 0;
        for (RowGroup group : metadata.getRow_groups()) {
            if (group.getNum_rows() != 0) {
                require(
                        group.getNum_rows() > 0 && group.getColumnsSize() == leaves,
                        "a row group does not match the schema");
                List<@Nullable Chunk> chunks = new ArrayList<>(fields.size());
                for (int i = 0; i < fields.size(); i++) {
                    Field field = fields.get(i);
                    chunks.add(field.kind().hasValues() ? chunk(group, firstLeaves.get(i), field, dataEnd) : null);
                }
                groups.add(new Group(group.getNum_rows(), chunks));
                rows += group.getNum_rows();
            }
        }
        require(rows == metadata.getNum_rows(), "the counts of rows disagree");
        return new Footer(file, fields, schemaOf(fields), groups);
    }

    private static Chunk chunk(RowGroup group, int leaf, Field field, long dataEnd) throws IOException {
        ColumnChunk entry = group.getColumns().get(leaf);
        if (entry.isSetFile_path() && !entry.getFile_path().isEmpty()) {
            throw new IOException("it is a summary of other Parquet files, and holds no rows. Give those files");
        }
        ColumnMetaData column = entry.getMeta_data();
        require(
                column != null
                        && column.getType() == field.physical()
                        && column.getPath_in_schema().equals(List.of(field.name())),
                "a row group does not match the schema");
        require(column.getNum_values() == group.getNum_rows(), "the counts of rows disagree");
        Chunk chunk = Chunk.of(column, field);
        require(
                chunk.start() >= Integer.BYTES && chunk.start() < chunk.end() && chunk.end() <= dataEnd,
                "a column lies outside the file");
        return chunk;
    }

    /** A name that a schema cannot hold gets a stand-in. */
    private static Schema schemaOf(List<Field> fields) throws IOException {
        if (fields.isEmpty()) {
            throw new IOException("this Parquet file has no columns");
        } else if (fields.size() > Schema.MAX_COLUMNS) {
            throw new IOException("it has " + fields.size() + " columns, and a Parquet input can have "
                    + Schema.MAX_COLUMNS + ". Write a copy with those that are needed");
        }
        Schema.Builder schema = Schema.builder();
        Set<String> taken = new HashSet<>();
        int standIns = 0;
        for (Field field : fields) {
            String name = field.name();
            if (!name.isEmpty() && taken.contains(name)) {
                throw new IOException("it has two columns named '" + name + "'. Write a copy in which they differ");
            }
            while (name.isEmpty() || name.length() > LONGEST_NAME || !taken.add(name)) {
                name = "column " + ++standIns;
            }
            schema.column(name, field.type());
        }
        return schema.build();
    }
}
