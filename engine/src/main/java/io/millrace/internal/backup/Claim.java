package io.millrace.internal.backup;

import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.journal.read.JournalCursor;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The file by which a directory knows a backup as its own: the newest point there is one that it wrote, or the one that it was
 * restored from. The journal's id would not do, since a stale copy of the directory has that too.
 *
 * <pre>
 * | {@link Envelope} "MRBC" | journal id | last: number, writer | restored: number, writer, is damaged | behind since, in ms |
 * </pre>
 *
 * @param last the last point that this directory has tried to write. It is noted before that point is stored.
 * @param restored the backup's newest point when this directory was restored from it
 * @param restoredIsDamaged whether the restore passed over that point
 * @param behindSinceMillis while uploads fail, when the backup last had everything; otherwise 0
 */
record Claim(UUID journalId, PointName last, PointName restored, boolean restoredIsDamaged, long behindSinceMillis) {
    private static final String FILE = "backup.claim";
    private static final Envelope ENVELOPE = new Envelope(0x4D52_4243, 1);
    private static final PointName NONE = new PointName(0, new UUID(0, 0));

    /** That of a directory which has written no point yet. */
    static Claim first(UUID journalId) {
        return restoredFrom(journalId, NONE, false);
    }

    /** That of a directory which has just been restored. */
    static Claim restoredFrom(UUID journalId, PointName newest, boolean isDamaged) {
        return new Claim(journalId, new PointName(0, UUID.randomUUID()), newest, isDamaged, 0);
    }

    /** Empty if the file is missing or damaged, or was left by another run than the one whose journal is there. */
    static Optional<Claim> read(RunDirectory directory) throws IOException {
        Path file = directory.path().resolve(FILE);
        DataInputStream in =
                Files.exists(file) ? ENVELOPE.open(Files.readAllBytes(file)).orElse(null) : null;
        if (in == null || !JournalCursor.exists(directory.journal())) {
            return Optional.empty();
        }
        Claim claim = new Claim(Envelope.readId(in), readName(in), readName(in), in.readBoolean(), in.readLong());
        try (JournalCursor journal = JournalCursor.open(directory.journal())) {
            return Optional.of(claim).filter(stored -> stored.journalId.equals(journal.journalId()));
        }
    }

    private static PointName readName(DataInputStream in) throws IOException {
        return new PointName(in.readLong(), Envelope.readId(in));
    }

    void write(Path directory) throws IOException {
        FolderStore.replace(directory.resolve(FILE), ENVELOPE.seal(out -> {
            Envelope.writeId(out, journalId);
            for (PointName name : List.of(last, restored)) {
                out.writeLong(name.number());
                Envelope.writeId(out, name.writer());
            }
            out.writeBoolean(restoredIsDamaged);
            out.writeLong(behindSinceMillis);
        }));
    }

    boolean knowsAsDamaged(PointName point) {
        return restoredIsDamaged && point.equals(restored);
    }

    boolean mayFollow(PointName newest) {
        return newest.equals(restored) || (newest.writer().equals(last.writer()) && newest.number() <= last.number());
    }

    /** The claim to a point after those that a backup has, newest first. */
    Claim next(List<PointName> stored) {
        long number =
                Math.max(last.number(), stored.isEmpty() ? 0 : stored.get(0).number()) + 1;
        return new Claim(journalId, new PointName(number, last.writer()), restored, restoredIsDamaged, 0);
    }

    Claim behindSince(long millis) {
        return new Claim(journalId, last, restored, restoredIsDamaged, millis);
    }
}
