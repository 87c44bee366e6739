package io.millrace.internal.backup;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.BackupStore;
import io.millrace.internal.checkpoint.RunDirectory;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A backup as its one writer sees it: adds pieces and points, and removes what the last two points do not need. After any failure
 * it must be loaded anew, since a call that failed may have taken effect.
 */
final class Repository {
    private static final int KEPT = 2;

    private final BackupStore store;
    private final RunDirectory directory;

    /** Newest first. */
    private List<PointName> names;

    /** The newest points that can be read, newest first. */
    private final Map<PointName, Point> kept = new TreeMap<>(Comparator.reverseOrder());

    /** Pieces that the store has, and that no kept point may need. */
    private final Set<Piece> loose = new HashSet<>();

    /** The pieces of a point that a restore found damaged. The run may well make the same bytes again, and must then store them anew. */
    private final Set<Piece> doubted = new HashSet<>();

    /** The newest point's files of which the store has every piece. */
    private Map<String, CopiedFile> files = new HashMap<>();

    private Repository(BackupStore store, RunDirectory directory, List<PointName> names) {
        this.store = store;
        this.directory = directory;
        this.names = names;
    }

    /** Lists the points, newest first, and throws {@link ForeignBackupException} unless the directory may add one. */
    static List<PointName> ownPoints(BackupStore store, RunDirectory directory) throws IOException {
        List<PointName> names = PointName.allIn(store);
        // The claim is read second, since the directory's engine may be writing points while a standby looks.
        if (!names.isEmpty()
                && Claim.read(directory)
                        .filter(claim -> claim.mayFollow(names.get(0)))
                        .isEmpty()) {
            throw new ForeignBackupException();
        }
        return names;
    }

    static Repository load(BackupStore store, RunDirectory directory) throws IOException {
        Repository loaded = new Repository(store, directory, ownPoints(store, directory));
        Optional<Claim> claim = Claim.read(directory);
        for (PointName name : loaded.names) {
            Point point = loaded.kept.size() < KEPT ? Point.read(store, name).orElse(null) : null;
            if (point != null && claim.filter(own -> own.knowsAsDamaged(name)).isPresent()) {
                point.files().forEach(file -> loaded.doubted.addAll(file.pieces()));
            } else if (point != null) {
                loaded.kept.put(name, point);
            }
        }
        for (Map.Entry<String, Long> object : store.list(Piece.FOLDER).entrySet()) {
            String name = object.getKey();
            String finished = name.substring(
                    0,
                    name.length() - (name.endsWith(FolderStore.DRAFT_SUFFIX) ? FolderStore.DRAFT_SUFFIX.length() : 0));
            Piece piece = Piece.named(finished).orElse(null);
            if (piece != null && finished.equals(name) && piece.length() == object.getValue()) {
                loaded.loose.add(piece);
            } else if (piece != null) {
                // An upload that broke off left it.
                store.delete(name);
            }
        }
        for (String name : store.list(PointName.FOLDER).keySet()) {
            if (PointName.isOfDraft(name)) {
                store.delete(name);
            }
        }
        loaded.kept.values().stream()
                .limit(1)
                .flatMap(point -> point.files().stream())
                .filter(file -> loaded.loose.containsAll(file.pieces()))
                .forEach(file -> loaded.files.put(file.path(), file));
        return loaded;
    }

    /** A file as the newest point has it. */
    @Nullable
    CopiedFile file(String path) {
        return files.get(path);
    }

    /** Stores a stretch of a file, unless the store has it. */
    Piece add(String path, long offset, byte[] content) throws IOException {
        Piece piece = Piece.of(Piece.labelOf(path), offset, content);
        CopiedFile before = files.get(path);
        boolean isSound = loose.contains(piece) && !doubted.contains(piece);
        if (!isSound && (before == null || !before.pieces().contains(piece))) {
            store.put(piece.name(), content);
            loose.add(piece);
            doubted.remove(piece);
        }
        return piece;
    }

    /** Makes a point the newest, unless that is the same. Its pieces have all been added. */
    void commit(Point point) throws IOException {
        Point newest = names.isEmpty() ? null : kept.get(names.get(0));
        if (newest == null || !newest.files().equals(point.files())) {
            kept.put(publish(point), point);
        }
        files = point.files().stream().collect(Collectors.toMap(CopiedFile::path, file -> file));
    }

    private PointName publish(Point point) throws IOException {
        if (!ownPoints(store, directory).equals(names)) {
            throw new IOException("something else has changed its objects");
        }
        Claim claim = Claim.read(directory)
                .orElseGet(() -> Claim.first(point.journalId()))
                .next(names);
        claim.write(directory.path());
        PointName name = claim.last();
        store.put(name.toString(), point.encode());
        List<PointName> expected =
                Stream.concat(Stream.of(name), names.stream()).toList();
        // Of two directories that write at once, at least one sees the other here, and gives way before it deletes a
        // piece.
        if (!expected.containsAll(PointName.allIn(store))) {
            store.delete(name.toString());
            throw new IOException("another run is writing there");
        }
        names = expected;
        return name;
    }

    /** Removes the older points, and then the pieces that no point names. */
    void sweep() throws IOException {
        for (PointName old : kept.keySet().stream().skip(KEPT).toList()) {
            for (CopiedFile file : requireNonNull(kept.remove(old)).files()) {
                if (!file.equals(files.get(file.path()))) {
                    loose.addAll(file.pieces());
                }
            }
        }
        for (PointName name : names) {
            if (!kept.containsKey(name)) {
                store.delete(name.toString());
            }
        }
        names = List.copyOf(kept.keySet());
        if (!loose.isEmpty()) {
            kept.values()
                    .forEach(
                            point -> point.files().forEach(file -> file.pieces().forEach(loose::remove)));
            for (Piece piece : loose) {
                store.delete(piece.name());
            }
            loose.clear();
        }
    }
}
