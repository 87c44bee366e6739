package io.millrace.internal.backup;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DamagedDataException;
import io.millrace.error.MillraceException;
import io.millrace.extension.BackupStore;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run's directory of a backup. The files are gathered in a folder within it, and while that folder is there no engine
 * starts. The journal leaves it last, so no reader finds a part of one.
 */
public final class Restore {
    private static final String STAGING = "restoring";
    private static final String MARK = "restored";

    /** How often a run that is still writing the backup may replace the point that is being read. */
    private static final int ATTEMPTS = 100;

    private final BackupAddress address;
    private final BackupStore store;
    private final Path staging;
    private final Map<String, CopiedFile> fetched = new HashMap<>();
    private final Map<PointName, String> damaged = new LinkedHashMap<>();

    /**
     * What was restored.
     *
     * @param time when it was read from its directory
     * @param passedOver what is wrong with each newer point
     */
    public record Outcome(Instant time, long bytes, List<String> passedOver) {}

    private Restore(BackupAddress address, BackupStore store, Path staging) {
        this.address = address;
        this.store = store;
        this.staging = staging;
    }

    /** Refuses a directory that a restore has begun and not ended. */
    public static void requireNoneUnfinished(Path directory) {
        if (Files.isDirectory(directory.resolve(STAGING))) {
            throw new MillraceException(Message.of(
                    "The restore of {} has not finished. Wait for it, or use {} again.",
                    directory,
                    Setting.Action.RESTORE));
        }
    }

    /** Whether no engine has started in a directory since it was restored. */
    public static boolean isMarked(Path directory) {
        return Files.exists(directory.resolve(MARK));
    }

    /** Notes that an engine has started. */
    public static void unmark(Path directory) {
        try {
            Files.deleteIfExists(directory.resolve(MARK));
        } catch (IOException e) {
            throw new MillraceException("Cannot remove " + directory.resolve(MARK) + ": " + e, e);
        }
    }

    public static Outcome run(BackupAddress address, Path directory) {
        try (BackupStore store = address.open()) {
            requireEmpty(directory);
            if (PointName.allIn(store).isEmpty()) {
                throw new MillraceException(
                        Message.of("there is no backup. Name the {} that the run had", Setting.BACKUP));
            }
            Path staging = directory.resolve(STAGING);
            try (DirectoryLock lock = DirectoryLock.acquire(staging)) {
                Disk.REAL.forceDirectory(directory);
                return new Restore(address, store, staging).into(directory);
            }
        } catch (DamagedDataException e) {
            throw e;
        } catch (IOException | MillraceException | JournalException e) {
            throw new MillraceException(Message.of("Cannot restore from {}: {}.", address, BackupThread.reason(e)), e);
        }
    }

    private static void requireEmpty(Path directory) throws IOException {
        if (Files.exists(directory)
                && (!Files.isDirectory(directory)
                        || !Set.of(directory.resolve(STAGING)).containsAll(list(directory)))) {
            throw new MillraceException(
                    directory + " is not empty, and is left as it is. Name a new or empty directory");
        }
    }

    private Outcome into(Path directory) throws IOException {
        Outcome outcome;
        try {
            requireEmpty(directory);
            clear(staging);
            outcome = fetchNewestSound();
            Files.createFile(staging.resolve(MARK));
            for (Path folder : list(staging)) {
                if (Files.isDirectory(folder)) {
                    Disk.REAL.forceDirectory(folder);
                }
            }
        } catch (IOException | RuntimeException e) {
            // The folder stays, so that a job which is started next does not begin from nothing.
            clear(staging);
            throw e;
        }
        Path journal = new RunDirectory(staging).journal();
        for (Path part : list(staging)) {
            if (!part.equals(journal) && !part.endsWith(DirectoryLock.FILE_NAME)) {
                Disk.REAL.move(part, directory.resolve(part.getFileName()));
            }
        }
        Disk.REAL.forceDirectory(directory);
        Disk.REAL.move(journal, new RunDirectory(directory).journal());
        Files.delete(staging.resolve(DirectoryLock.FILE_NAME));
        Files.delete(staging);
        Disk.REAL.forceDirectory(directory);
        Disk.REAL.forceDirectory(requireNonNull(directory.toAbsolutePath().getParent()));
        return outcome;
    }

    private Outcome fetchNewestSound() throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<PointName> names = PointName.allIn(store);
            // A point that has been removed since was not damaged, but replaced.
            damaged.keySet().retainAll(names);
            PointName name = names.stream()
                    .filter(one -> !damaged.containsKey(one))
                    .findFirst()
                    .orElse(null);
            if (name == null) {
                Message why = Message.of(
                        "The backup at {} is damaged: {}. Put those objects back, or use another backup.",
                        address,
                        String.join(", and ", new LinkedHashSet<>(damaged.values())));
                throw new DamagedDataException(why, staging, null);
            }
            Point point = Point.read(store, name).orElse(null);
            String fault = point == null ? name + " fails its checksum" : fetch(point);
            if (point != null && fault == null) {
                Claim.restoredFrom(point.journalId(), names.get(0), !name.equals(names.get(0)))
                        .write(staging);
                return new Outcome(point.time(), point.bytes(), List.copyOf(damaged.values()));
            }
            damaged.put(name, requireNonNull(fault));
        }
        throw new IOException("its run replaces it faster than it can be read. Stop that run first");
    }

    /** Returns what is wrong with the point, if anything. Files that an earlier attempt has fetched are kept. */
    private @Nullable String fetch(Point point) throws IOException {
        Set<CopiedFile> wanted = new HashSet<>(point.files());
        for (CopiedFile file : List.copyOf(fetched.values())) {
            if (!wanted.contains(file)) {
                Files.delete(staging.resolve(file.path()));
                fetched.remove(file.path());
            }
        }
        for (CopiedFile file : point.files()) {
            String fault = fetched.containsKey(file.path()) ? null : fetch(file);
            if (fault != null) {
                Files.delete(staging.resolve(file.path()));
                return fault;
            }
            fetched.put(file.path(), file);
        }
        return null;
    }

    private @Nullable String fetch(CopiedFile file) throws IOException {
        Path path = staging.resolve(file.path());
        Files.createDirectories(requireNonNull(path.getParent()));
        try (FileChannel out = Disk.REAL.create(path)) {
            for (Piece piece : file.pieces()) {
                byte[] content = store.get(piece.name()).orElse(null);
                if (content == null
                        || !Piece.of(piece.label(), piece.offset(), content).equals(piece)) {
                    return piece.name() + (content == null ? " is missing" : " fails its checksum");
                }
                for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                    out.write(rest);
                }
            }
            if (file.isOfJournal()) {
                file.prefix().seal(out);
            }
            out.force(true);
        }
        return null;
    }

    /** Removes all but the lock. */
    private static void clear(Path folder) throws IOException {
        for (Path part : list(folder)) {
            if (Files.isDirectory(part, LinkOption.NOFOLLOW_LINKS)) {
                clear(part);
            }
            if (!part.endsWith(DirectoryLock.FILE_NAME)) {
                Files.delete(part);
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> parts = Files.list(folder)) {
            return parts.toList();
        }
    }
}
