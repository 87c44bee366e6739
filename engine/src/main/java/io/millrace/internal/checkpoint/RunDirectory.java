package io.millrace.internal.checkpoint;

import io.millrace.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where things lie in the directory of a run. */
public record RunDirectory(Path path) {
    static final String MANIFEST_SUFFIX = ".manifest";
    static final String SNAPSHOT_SUFFIX = ".snapshot";
    static final String PARTIAL_SUFFIX = ".partial";

    private static final int ID_DIGITS = 12;
    private static final Pattern MANIFEST_NAME = Pattern.compile("\\d{12,18}" + Pattern.quote(MANIFEST_SUFFIX));
    private static final Pattern SAVEPOINT_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

    public Path journal() {
        return path.resolve("journal");
    }

    public Path checkpoints() {
        return path.resolve("checkpoints");
    }

    /** The copy of the savepoint that the run began from, if it began from one. */
    public Path origin() {
        return path.resolve("origin");
    }

    /** Where a warm-up works, until it has written the origin. */
    public Path warmUp() {
        return path.resolve("warm-up");
    }

    Path bootMark() {
        return path.resolve("boot");
    }

    /** Where RocksDB works while the run is live. It lies beside the checkpoints, which link to its files. */
    public Path working() {
        return checkpoints().resolve("rocksdb-live");
    }

    public Path savepoint(String name) {
        if (!isSavepointName(name)) {
            throw new IllegalArgumentException("'" + name + "' cannot name a savepoint. Use up to 100 letters, digits,"
                    + " dots, dashes and underscores, and begin with a letter or digit.");
        }
        return savepointsDirectory().resolve(name);
    }

    /** The manifest in a savepoint's own directory. */
    public static Path manifestOfSavepoint(Path savepoint) {
        return savepoint.resolve("savepoint" + MANIFEST_SUFFIX);
    }

    public Path manifest(long id) {
        return checkpoints().resolve(number(id) + MANIFEST_SUFFIX);
    }

    Path snapshot(long id, String part) {
        return checkpoints().resolve(number(id) + "-" + part + SNAPSHOT_SUFFIX);
    }

    /** What the path of each file of a checkpoint begins with. */
    Path prefix(long id) {
        return checkpoints().resolve(number(id));
    }

    List<Path> snapshots(long id) {
        return names(checkpoints()).stream()
                .filter(name -> name.startsWith(number(id) + "-"))
                .map(checkpoints()::resolve)
                .toList();
    }

    /** The ids of the checkpoints that have a manifest, sound or not, newest first. */
    public List<Long> checkpointIds() {
        return names(checkpoints()).stream()
                .filter(name -> MANIFEST_NAME.matcher(name).matches())
                .map(name -> Long.parseLong(name.substring(0, name.indexOf('.'))))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    /** The directories of its savepoints, by name. */
    public List<Path> savepoints() {
        return names(savepointsDirectory()).stream()
                .filter(name -> isSavepointName(name) && Files.isDirectory(savepoint(name)))
                .map(this::savepoint)
                .toList();
    }

    private Path savepointsDirectory() {
        return path.resolve("savepoints");
    }

    private static boolean isSavepointName(String name) {
        return SAVEPOINT_NAME.matcher(name).matches() && !name.endsWith(PARTIAL_SUFFIX);
    }

    private static String number(long id) {
        String digits = Long.toString(id);
        return "0".repeat(Math.max(0, ID_DIGITS - digits.length())) + digits;
    }

    /** The names in a directory, in order; none if it does not exist. */
    static List<String> names(Path directory) {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        } catch (IOException e) {
            throw new MillraceException("Cannot list " + directory + ": " + e, e);
        }
    }
}
