package io.millrace.connectors.internal.follow;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.folder.Listing;
import io.millrace.connectors.internal.folder.PartitionColumn;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at one followed argument again and again, and tells which of its files are new or have changed. Files are known by their first bytes and not by their names,
 * so a rotated file is never read twice. One thread uses it.
 */
final class FileWatch {
    /** A packed file is taken for whole once it has not changed for this long. */
    private static final long SETTLING_MILLIS = 1_000;
    /** Files that appear together are read together, unless one of them keeps changing for this long. */
    private static final long PATIENCE_MILLIS = 5_000;

    private final int index;
    private final InputSource argument;
    private final List<Path> excluded;
    private final FileOpener opener;
    /** In the order of their finding. */
    private final List<FileMark> known = new ArrayList<>();
    /** The file that each place had last, until it has been seen to leave. */
    private final Map<String, FileMark> occupants = new HashMap<>();
    /** Rotated files that the argument does not name, each with the place that it came from. */
    private final Map<Path, String> rotated = new LinkedHashMap<>();

    /** The newest header that each place has had. */
    private final Map<String, String> headers = new HashMap<>();

    private final Map<Path, Look> looks = new HashMap<>();
    private boolean hasLooked;
    private boolean isSettling;

    private record Stamp(@Nullable Object key, long sizeBytes, FileTime modified) {}

    /** A path as it was last seen, and since when; and since when it has been waiting to be dealt with. */
    private static final class Look {
        @Nullable
        Stamp stamp;

        long stampedMillis;
        long pendingMillis;
        boolean isDone = true;
    }

    /** Takes the files that need reading. */
    interface Listener {
        /** Whether the file with this key is being read already. */
        boolean isBeingRead(@Nullable Object key);

        /** Takes a file that is new or has changed. It returns false to be told again at the next look. */
        boolean take(FoundFile file, long sizeBytes);
    }

    /** @param lanes those that the source has from earlier runs */
    FileWatch(int index, InputSource argument, List<Path> excluded, FileOpener opener, List<String> lanes) {
        this.index = index;
        this.argument = argument;
        this.excluded = excluded;
        this.opener = opener;
        lanes.stream()
                .filter(lane -> lane.startsWith(LaneInput.laneOf(index, "")))
                .flatMap(lane -> FileMark.ofLane(lane).stream())
                .forEach(this::remember);
    }

    private void remember(FileMark mark) {
        known.add(mark);
        occupants.put(mark.place(), mark);
    }

    List<FileMark> known() {
        return known;
    }

    /** Whether the last look met a packed file that is worth waiting for. */
    boolean isSettling() {
        return isSettling;
    }

    void look(Listener listener) {
        isSettling = false;
        try {
            Map<Path, String> places = list();
            Set<String> present = Set.copyOf(places.values());
            for (FileMark gone : occupants.values().stream()
                    .filter(mark -> !present.contains(mark.place()))
                    .toList()) {
                seekRotated(gone, listener);
            }
            for (Map.Entry<Path, String> file : places.entrySet()) {
                lookAt(file.getKey(), file.getValue(), listener);
            }
            rotated.keySet().removeIf(path -> places.containsKey(path) || !Files.exists(path));
            for (Map.Entry<Path, String> file : new LinkedHashMap<>(rotated).entrySet()) {
                lookAt(file.getKey(), file.getValue(), listener);
            }
            looks.keySet().removeIf(path -> !places.containsKey(path) && !rotated.containsKey(path));
        } catch (IOException e) {
            throw InputException.reading(argument.name(), e);
        }
        hasLooked = true;
    }

    private Map<Path, String> list() {
        Map<Path, String> places = new LinkedHashMap<>();
        if (argument instanceof Folder folder) {
            for (Listing.Entry entry : folder.list(excluded).entries()) {
                if (entry.isRun()) {
                    throw new LayoutException(
                            "{} is the directory of a run, which cannot be followed. Name the files with a pattern.",
                            entry.path());
                }
                places.put(entry.path(), LaneInput.laneOf(index, entry.name()));
            }
        } else {
            argument.path()
                    .filter(Files::exists)
                    .ifPresent(file -> places.put(file, LaneInput.laneOf(index, String.valueOf(file.getFileName()))));
        }
        return places;
    }

    private Path pathOf(String place) {
        return argument instanceof Folder folder
                ? folder.root().resolve(place.substring(place.indexOf('/') + 1))
                : argument.path().orElseThrow();
    }

    private void lookAt(Path path, String place, Listener listener) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            Stamp stamp = new Stamp(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
            Look look = looks.computeIfAbsent(path, same -> new Look());
            if (!stamp.equals(look.stamp)) {
                look.stamp = stamp;
                look.stampedMillis = System.currentTimeMillis();
                look.pendingMillis = look.isDone ? look.stampedMillis : look.pendingMillis;
                look.isDone = false;
            }
            if (!look.isDone && !listener.isBeingRead(attributes.fileKey())) {
                look.isDone = examine(path, place, attributes, look, listener);
            }
        } catch (NoSuchFileException gone) {
            looks.remove(path);
        }
    }

    /** Returns whether it has been dealt with, until it changes again. */
    private boolean examine(Path path, String place, BasicFileAttributes attributes, Look look, Listener listener)
            throws IOException {
        boolean isText = opener.sourceFor(path) instanceof ByteSource;
        LeadingBytes head = headOf(path);
        boolean isPacked = !isText || head == null || head.isPacked();
        long now = System.currentTimeMillis();
        if (isPacked
                && now
                                - Math.min(
                                        look.stampedMillis,
                                        attributes.lastModifiedTime().toMillis())
                        < SETTLING_MILLIS) {
            isSettling |= now - look.pendingMillis < PATIENCE_MILLIS;
            return false;
        }
        if (head == null) {
            opener.warn(path, Message.of("{} is cut short or damaged. It is tried again when it changes.", path));
            return true;
        }
        FileMark mark = recognise(path, place, head);
        FileMark occupant = occupants.get(place);
        if (!isText && (mark == null ? occupant != null : mark.sizeBytes() != attributes.size())) {
            throw new InputException(
                    "{} has changed since it was read, and only text can grow. Put it back as it was, and write new rows to new files.",
                    path);
        }
        boolean isAtItsName = path.equals(pathOf(place));
        if (isAtItsName && (mark == null || (occupant != null && !occupant.equals(mark)))) {
            // Other files may have come and gone here since the last look.
            known.stream()
                    .filter(earlier -> earlier.place().equals(place))
                    .reduce((first, second) -> second)
                    .ifPresent(earlier -> seekRotated(earlier, listener));
        }
        FoundFile file = mark == null
                ? measure(path, place, attributes, head, isPacked)
                : found(mark, path, attributes, head, isPacked);
        if (mark == null && file != null) {
            remember(file.mark());
        }
        return file == null || listener.take(file, attributes.size());
    }

    private static @Nullable LeadingBytes headOf(Path path) throws IOException {
        try {
            return LeadingBytes.of(path);
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException cutShort) {
            return null;
        }
    }

    /** The known file that this is: the same one, or its copy under a rotated name, or one that has left its place. */
    private @Nullable FileMark recognise(Path path, String place, LeadingBytes head) {
        String folder = place.substring(0, place.lastIndexOf('/') + 1);
        List<FileMark> alike = known.stream().filter(mark -> mark.matches(head)).toList();
        return alike.stream()
                .filter(mark -> mark.place().equals(place)
                        || (mark.folder().equals(folder)
                                && RotatedNames.isRotationOf(mark.name(), String.valueOf(path.getFileName()))))
                .findFirst()
                .or(() -> alike.stream()
                        // Under folders that give columns, the same few bytes may be other rows.
                        .filter(mark -> mark.folder().equals(folder)
                                || mark.headBytes() == LeadingBytes.MOST_BYTES
                                || !folder.contains("="))
                        .filter(mark -> !mark.isAt(pathOf(mark.place())))
                        .findFirst())
                .orElse(null);
    }

    /** A file that has not been seen before, or null if it has no whole row yet. */
    private @Nullable FoundFile measure(
            Path path, String place, BasicFileAttributes attributes, LeadingBytes head, boolean isPacked)
            throws IOException {
        long size = isPacked ? attributes.size() : FileStart.wholeBytes(path, attributes, head);
        FoundFile file = found(FileMark.of(place, size, isPacked, head), path, attributes, head, isPacked);
        try {
            return size > 0 && opener.hasRecord(file.batch(opener)) ? file : null;
        } catch (InputException e) {
            opener.warn(path, Message.of("{} It is tried again when it changes.", e));
            return null;
        }
    }

    private FoundFile found(
            FileMark mark, Path path, BasicFileAttributes attributes, LeadingBytes head, boolean isPacked)
            throws IOException {
        List<PartitionColumn> partitions =
                argument instanceof Folder ? PartitionColumn.of(List.of(path)).get(0) : List.of();
        return new FoundFile(
                mark,
                path,
                pathOf(mark.place()),
                attributes.fileKey(),
                isPacked,
                mark.isPacked() ? "" : missingHeader(mark.place(), head),
                partitions);
    }

    /** A writer whose file is emptied under it goes on with rows alone. The header of the files before them still holds. */
    private String missingHeader(String place, LeadingBytes head) throws IOException {
        head.header().ifPresent(header -> headers.put(place, header));
        if (!head.startsWithRow() || opener.hasGivenColumns()) {
            return "";
        }
        if (!headers.containsKey(place)) {
            for (Path older : RotatedNames.beside(pathOf(place))) {
                Optional.ofNullable(headOf(older))
                        .flatMap(LeadingBytes::header)
                        .ifPresent(header -> headers.put(place, header));
            }
        }
        String header = headers.getOrDefault(place, "");
        return head.sharesNameWith(header) ? "" : header;
    }

    /** Looks beside a place for the file that has left it, and for any that were there after that one. */
    private void seekRotated(FileMark mark, Listener listener) {
        occupants.remove(mark.place());
        Path named = pathOf(mark.place());
        try {
            List<Path> older = RotatedNames.beside(named);
            Path same = older.stream().filter(mark::isAt).findFirst().orElse(null);
            if (same == null && !hasLooked && !mark.isPacked() && !(argument instanceof Folder)) {
                opener.warn(
                        named,
                        Message.of(
                                "{} is another file than at the last stop, and the old one is not beside it. Any rows that the old one gained meanwhile are not read.",
                                named));
            }
            for (Path path : same == null ? List.<Path>of() : older) {
                if (RotatedNames.areAlike(path.toString(), String.valueOf(same))
                        && older.indexOf(path) >= older.indexOf(same)) {
                    rotated.put(path, mark.place());
                    lookAt(path, mark.place(), listener);
                }
            }
        } catch (IOException e) {
            throw InputException.reading(named.toString(), e);
        }
    }
}
