package io.millrace.cli;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.JournalReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/**
 * The directory of a run. The engine keeps its journal and checkpoints there, and the command keeps the job and a lock.
 */
record JobDirectory(Path path) {
    JobDirectory {
        for (Path part = path; part != null; part = part.getParent()) {
            if (Files.exists(part) && !Files.isDirectory(part)) {
                throw CommandException.usage(part + " is a file. Name the directory of a run.");
            }
        }
    }

    private Path jobFile() {
        return path.resolve("job.properties");
    }

    private Path newJobFile() {
        return path.resolve("job.properties.new");
    }

    private Path lockFile() {
        return path.resolve("job.lock");
    }

    /** What no output may overwrite. The rest of the directory is the user's. */
    List<Path> reserved() {
        return List.of(
                path.resolve("journal"),
                path.resolve("checkpoints"),
                path.resolve("savepoints"),
                path.resolve("origin"),
                path.resolve("kafka"),
                path.resolve("boot"),
                path.resolve("last-lines"),
                jobFile(),
                newJobFile(),
                lockFile());
    }

    /** Creates the directory if need be, and keeps other runs out of it until the result is closed. */
    Closeable lock() throws IOException {
        FileChannel channel;
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
            channel = FileChannel.open(lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw CommandException.failure(
                    "Cannot write in --dir " + path + " (" + e + "). Name a directory that you may write.", e);
        }
        if (!tryLock(channel)) {
            channel.close();
            throw CommandException.failure(
                    "Another run is using " + path + ". Wait for it or stop it, or name another --dir.");
        }
        return channel;
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    /** Moves what a run has stored into a new directory within this one, so that another job can begin here, and returns that. */
    Path setRunAside() throws IOException {
        Path aside = Files.createTempDirectory(path, "refused-");
        // The journal goes last, since without it the rest would keep a new run from beginning.
        for (String name : List.of("checkpoints", "origin", "kafka", "last-lines", "job.properties", "journal")) {
            if (Files.exists(path.resolve(name))) {
                Files.move(path.resolve(name), aside.resolve(name));
            }
        }
        return aside;
    }

    boolean hasJournal() {
        return JournalReader.exists(path);
    }

    /** Refuses a directory that has no journal to look at. */
    void requireJournal() {
        if (!hasJournal()) {
            throw CommandException.failure((Files.exists(path) ? path + " holds no journal" : path + " does not exist")
                    + ". Name the --dir of an earlier run.");
        }
    }

    /** Whether the journal lacks its first entry, as after pruning or a repair. */
    boolean isPruned() {
        try (JournalReader journal = JournalReader.open(path)) {
            return !journal.next() || journal.sequence() > 1;
        }
    }

    boolean hasJob() {
        return Files.exists(jobFile());
    }

    StoredJob read() throws IOException {
        if (!hasJob()) {
            throw CommandException.failure(path + " holds a journal but no job of this command's. To use its rows, give"
                    + " it as an input, as in 'millrace bars " + path + " --every 1m'.");
        }
        return StoredJob.read(jobFile());
    }

    /** Stores the job of a new run. After a crash, it is there whole or not at all. */
    void store(StoredJob job) throws IOException {
        try {
            Files.writeString(newJobFile(), job.text());
            force(newJobFile());
            Files.move(newJobFile(), jobFile(), StandardCopyOption.ATOMIC_MOVE);
            force(path);
        } catch (IOException e) {
            throw CommandException.failure(
                    "Cannot store the job in " + path + " (" + e.getMessage() + "). Make room, or name another --dir.",
                    e);
        }
    }

    private static void force(Path fileOrDirectory) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrDirectory)) {
            channel.force(true);
        }
    }

    /** The newest checkpoint, if it says that the input has ended and all results are out. */
    Optional<Checkpoint> finish() {
        return newest().filter(Checkpoint::finished);
    }

    Optional<Checkpoint> newest() {
        return Checkpoints.list(path).stream()
                .filter(checkpoint -> !checkpoint.savepoint())
                .reduce((older, newer) -> newer);
    }
}
