package io.millrace.internal.backup;

import io.millrace.extension.BackupStore;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One restorable moment of a directory. It is stored after all of the pieces that it names.
 *
 * <pre>
 * | {@link Envelope} "MRBP" | journal id | time in ms | count of files | files |
 * file:  | path, as by writeUTF | checksum (8) | last entry's position | count of pieces | (length, hash (8))... |
 * </pre>
 *
 * @param time when the directory was read
 * @param files those that soonest give way to others come first, and the journal newest first
 */
record Point(UUID journalId, Instant time, List<CopiedFile> files) {
    private static final Envelope ENVELOPE = new Envelope(0x4D52_4250, 1);

    /** Names with slashes between, of which none leads out of the directory. */
    private static final Pattern PATH = Pattern.compile("(?!\\.\\.?(/|$))[^/]+(/(?!\\.\\.?(/|$))[^/]+)*");

    /** Empty if it is missing or damaged. */
    static Optional<Point> read(BackupStore store, PointName name) throws IOException {
        DataInputStream in = store.get(name.toString()).flatMap(ENVELOPE::open).orElse(null);
        if (in == null) {
            return Optional.empty();
        }
        UUID journalId = Envelope.readId(in);
        Instant time = Instant.ofEpochMilli(in.readLong());
        List<CopiedFile> files = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            files.add(readFile(in));
        }
        return files.stream().allMatch(file -> PATH.matcher(file.path()).matches())
                ? Optional.of(new Point(journalId, time, files))
                : Optional.empty();
    }

    private static CopiedFile readFile(DataInputStream in) throws IOException {
        CopiedFile file = new CopiedFile(in.readUTF(), in.readLong(), in.readInt(), new ArrayList<>());
        String label = Piece.labelOf(file.path());
        for (int count = in.readInt(); count > 0; count--) {
            file.pieces().add(new Piece(label, file.bytes(), in.readInt(), in.readLong()));
        }
        return file;
    }

    byte[] encode() throws IOException {
        return ENVELOPE.seal(out -> {
            Envelope.writeId(out, journalId);
            out.writeLong(time.toEpochMilli());
            out.writeInt(files.size());
            for (CopiedFile file : files) {
                out.writeUTF(file.path());
                out.writeLong(file.checksum());
                out.writeInt(file.lastEntryPosition());
                out.writeInt(file.pieces().size());
                for (Piece piece : file.pieces()) {
                    out.writeInt(piece.length());
                    out.writeLong(piece.hash());
                }
            }
        });
    }

    long bytes() {
        return files.stream().mapToLong(CopiedFile::bytes).sum();
    }
}
