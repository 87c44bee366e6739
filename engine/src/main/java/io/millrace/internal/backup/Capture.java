package io.millrace.internal.backup;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.FilePrefix;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.snapshot.Snapshots;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One moment of a directory in which an engine may be running: its newest checkpoint, its small files, and its journal as far as it
 * goes after those. What that checkpoint needs is opened at once, so an upload may outlast its deletion, and holds nobody up.
 */
final class Capture implements Closeable {
    /** What the layers above keep in a run's directory, by folder. No lock file may match: closing one would drop its lock. */
    private static final Map<String, String> SMALL_FILES =
            new TreeMap<>(Map.of("", "job*.properties", "kafka", "*.out", "last-lines", "*"));

    private static final int ATTEMPTS = 20;

    private final RunDirectory directory;
    private final Repository repository;
    private final int sealedBefore;
    private final Instant time = Instant.now();
    private final List<Upload> uploads = new ArrayList<>();
    private final List<FileChannel> opened = new ArrayList<>();
    private final Set<Path> snapshots = new HashSet<>();
    private @Nullable UUID journalId;
    private int newestFile;

    /** Adds a file's pieces to the repository. Null stands for old history that has been pruned meanwhile. */
    private interface Upload {
        @Nullable
        CopiedFile run() throws IOException;
    }

    private Capture(RunDirectory directory, Repository repository, int sealedBefore) {
        this.directory = directory;
        this.repository = repository;
        this.sealedBefore = sealedBefore;
    }

    /** @param sealedBefore the repository is known to have the journal's files before this one, whole and as they are */
    static Capture of(RunDirectory directory, Repository repository, int sealedBefore) throws IOException {
        for (int attempt = 1; ; attempt++) {
            Capture capture = new Capture(directory, repository, sealedBefore);
            try {
                capture.addAll();
                return capture;
            } catch (IOException | RuntimeException e) {
                capture.close();
                boolean isOvertaken = e instanceof NoSuchFileException
                        || (e instanceof JournalException && !(e instanceof JournalDamageException));
                if (!isOvertaken || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void addAll() throws IOException {
        // The next start takes a provisional end back, and so needs the checkpoint before it too.
        for (Manifest manifest : Inventory.readable(directory)) {
            addCheckpoint(manifest, directory.manifest(manifest.id()));
            if (!manifest.isProvisional()) {
                journalId = manifest.journalId();
                addSmallFiles();
                if (Inventory.needsOrigin(directory)) {
                    addCheckpoint(
                            Savepoints.read(directory.origin()), RunDirectory.manifestOfSavepoint(directory.origin()));
                }
                addJournal(manifest.sequence() + 1);
                return;
            }
        }
        throw new NoSuchFileException(directory.checkpoints().toString(), null, "there is no sound checkpoint");
    }

    private void addCheckpoint(Manifest manifest, Path file) throws IOException {
        addSmall(file);
        for (SnapshotFile snapshot : manifest.files()) {
            if (snapshots.add(snapshot.path())) {
                uploads.add(snapshot(snapshot));
            }
        }
    }

    private Upload snapshot(SnapshotFile snapshot) throws IOException {
        String path = pathOf(snapshot.path());
        CopiedFile known = repository.file(path);
        if (known != null && known.checksum() == snapshot.checksum() && known.bytes() == snapshot.bytes()) {
            return () -> known;
        }
        FileChannel file = open(snapshot.path());
        return () -> {
            try {
                // Damage must not take the place of a sound point.
                Snapshots.verify(snapshot);
            } catch (SnapshotException e) {
                if (Files.exists(snapshot.path())) {
                    throw e;
                }
            }
            return new CopiedFile(path, snapshot.checksum(), 0, copy(path, file, List.of(), snapshot.bytes()));
        };
    }

    private void addSmallFiles() throws IOException {
        for (Map.Entry<String, String> place : SMALL_FILES.entrySet()) {
            Path folder = directory.path().resolve(place.getKey());
            if (Files.isDirectory(folder)) {
                Set<Path> found = new TreeSet<>();
                try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, place.getValue())) {
                    files.forEach(found::add);
                }
                for (Path file : found) {
                    addSmall(file);
                }
            }
        }
    }

    /** Some are rewritten in place, so each is read until it gives the same twice. */
    private void addSmall(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        if (!Arrays.equals(content, Files.readAllBytes(file))) {
            addSmall(file);
            return;
        }
        String path = pathOf(file);
        uploads.add(() -> {
            List<Piece> pieces = new ArrayList<>();
            for (int from = 0; from < content.length; from += Piece.MAX_BYTES) {
                int to = Math.min(content.length, from + Piece.MAX_BYTES);
                pieces.add(repository.add(path, from, Arrays.copyOfRange(content, from, to)));
            }
            return new CopiedFile(path, 0, 0, pieces);
        });
    }

    private void addJournal(long neededSequence) throws IOException {
        FileListing listing = FileListing.of(directory.journal());
        int firstNeeded = listing.newestStartingBy(neededSequence, journalId);
        if (firstNeeded < 0) {
            throw new NoSuchFileException(
                    directory.journal().toString(), null, "entry " + neededSequence + " is missing");
        }
        // A listing may miss a file that is begun meanwhile, so the numbers are counted.
        for (int number = listing.newest(); number >= listing.oldest(); number--) {
            CopiedFile known = number < sealedBefore ? repository.file(pathOf(listing.path(number))) : null;
            int history = number;
            Upload upload = known != null
                    ? () -> known
                    : number >= firstNeeded ? journalFile(listing, number) : () -> history(listing, history);
            if (upload != null) {
                uploads.add(upload);
                newestFile = Math.max(newestFile, number);
            }
        }
    }

    /** There may be thousands of files that the checkpoint does not need, so each is open only in its turn. */
    private @Nullable CopiedFile history(FileListing listing, int number) throws IOException {
        int before = opened.size();
        try {
            return requireNonNull(journalFile(listing, number)).run();
        } catch (NoSuchFileException | JournalException e) {
            if (FileListing.of(directory.journal()).oldest() <= number) {
                throw e;
            }
            return null;
        } finally {
            closeFrom(before);
        }
    }

    /** Null if the file has no head yet. */
    private @Nullable Upload journalFile(FileListing listing, int number) throws IOException {
        String path = pathOf(listing.path(number));
        FileChannel file = open(listing.path(number));
        CopiedFile stored = repository.file(path);
        // A loss of power, a repair or the taking back of an end leaves other entries under the same name.
        CopiedFile known = stored != null && stored.prefix().isOf(file) ? stored : null;
        FilePrefix now = FilePrefix.of(listing, number, file, known == null ? null : known.prefix());
        if (now == null) {
            return null;
        }
        List<Piece> kept = known == null ? List.of() : known.piecesKeptAt(now.bytes());
        return () ->
                new CopiedFile(path, now.checksums(), now.lastEntryPosition(), copy(path, file, kept, now.bytes()));
    }

    /** Returns the kept pieces, and new ones from there to a length. */
    private List<Piece> copy(String path, FileChannel file, List<Piece> kept, long bytes) throws IOException {
        List<Piece> pieces = new ArrayList<>(kept);
        for (long from = kept.isEmpty() ? 0 : kept.get(kept.size() - 1).end(); from < bytes; from += Piece.MAX_BYTES) {
            byte[] content = new byte[(int) Math.min(Piece.MAX_BYTES, bytes - from)];
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                if (file.read(rest, from + rest.position()) < 0) {
                    throw new EOFException(directory.path().resolve(path) + " is cut short");
                }
            }
            pieces.add(repository.add(path, from, content));
        }
        return pieces;
    }

    private FileChannel open(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file);
        opened.add(channel);
        return channel;
    }

    private String pathOf(Path file) {
        return directory.path().relativize(file).toString();
    }

    /** Adds to the repository what it lacks, and returns the point that names it all. */
    Point upload() throws IOException {
        List<CopiedFile> files = new ArrayList<>();
        for (Upload upload : uploads) {
            CopiedFile file = upload.run();
            if (file == null) {
                break;
            }
            files.add(file);
        }
        return new Point(requireNonNull(journalId), time, files);
    }

    /** The number of the journal's newest file. Those before it grow no more. */
    int newestFile() {
        return newestFile;
    }

    private void closeFrom(int first) throws IOException {
        while (opened.size() > first) {
            opened.remove(opened.size() - 1).close();
        }
    }

    @Override
    public void close() throws IOException {
        closeFrom(0);
    }
}
