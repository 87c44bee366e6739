package io.millrace.jobs.internal.store;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.JournalReader;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DirectoryInUseException;
import io.millrace.error.MillraceException;
import io.millrace.jobs.spec.SettingException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The directory of a run. The engine keeps its journal and checkpoints there, and the job layer keeps the job and a lock.
 */
public record JobDirectory(Path path) {
    private static final String JOB = "job.properties";
    private static final String NEW_JOB = JOB + ".new";
    private static final String LOCK = "job.lock";
    private static final String CLAIMS = "job.claims";
    private static final Pattern NEXT_JOB = Pattern.compile("job\\.\\d+\\.properties");

    /** What one run stores. The journal comes last, since without it the rest would keep a new run from beginning. */
    private static final List<String> OF_RUN = List.of("checkpoints", "origin", "kafka", "last-lines", JOB, "journal");

    public JobDirectory {
        for (Path part = path; part != null; part = part.getParent()) {
            if (Files.exists(part) && !Files.isDirectory(part)) {
                throw new SettingException("{} is a file. Name the directory of a run.", part);
            }
        }
    }

    /** What no output may overwrite. The rest of the directory is the user's. */
    public List<Path> reserved() {
        return Stream.concat(
                        OF_RUN.stream(),
                        Stream.of(
                                "savepoints",
                                "boot",
                                "upgrade",
                                CLAIMS,
                                "requests",
                                "warm-up",
                                "backup.claim",
                                "restored",
                                "restoring",
                                "rewritten-outputs",
                                NEW_JOB,
                                LOCK))
                .map(path::resolve)
                .toList();
    }

    /** Creates the directory if need be, and keeps other runs out of it until the result is closed. */
    public Closeable lock() {
        return tryLock().orElseThrow(this::inUse);
    }

    /** Like {@link #lock}, but empty if another run has the directory. */
    public Optional<Closeable> tryLock() {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
            return JobLock.tryAcquire(path.toRealPath().resolve(LOCK)).map(lock -> lock);
        } catch (IOException e) {
            String template = "Cannot write in {} ({}). Name a directory that you may write.";
            throw new MillraceException(Message.of(template, Setting.DIR.to(path), e.toString()), e);
        }
    }

    private DirectoryInUseException inUse() {
        Message message =
                Message.of("Another run is using {}. Wait for it or stop it, or name another {}.", path, Setting.DIR);
        return new DirectoryInUseException(message, path, null);
    }

    /** Moves what a run has stored into a new directory within this one, so that another job can begin here, and returns that. */
    public Path setRunAside() throws IOException {
        Path aside = Files.createTempDirectory(path, "refused-");
        for (String name : OF_RUN) {
            if (Files.exists(path.resolve(name))) {
                Files.move(path.resolve(name), aside.resolve(name));
            }
        }
        return aside;
    }

    public boolean hasJournal() {
        return JournalReader.exists(path);
    }

    /** Refuses a directory that has no journal to look at. */
    public void requireJournal() {
        if (!hasJournal()) {
            throw new MillraceException(Message.of(
                    "{} {}. Name the {} of an earlier run.",
                    path,
                    Files.exists(path) ? "holds no journal" : "does not exist",
                    Setting.DIR));
        }
    }

    /** Whether the journal lacks its first entry, as after pruning or a repair. */
    public boolean isPruned() {
        try (JournalReader journal = JournalReader.open(path)) {
            return !journal.next() || journal.sequence() > 1;
        }
    }

    /** Whether its run began with the state of a savepoint or a warm-up. */
    public boolean hasOrigin() {
        return Files.exists(path.resolve("origin"));
    }

    public boolean hasJob() {
        return Files.exists(path.resolve(JOB));
    }

    public StoredJob read() throws IOException {
        if (!hasJob()) {
            throw new MillraceException(
                    path
                            + " holds a journal but no stored job, so a program of its own has written it. To use its rows, give it as the input of a job.");
        }
        if (!nextJobs().isEmpty()) {
            try {
                return StoredJob.read(jobAfter(upgrades()));
            } catch (NoSuchFileException notCommittedOrStoredSince) {
                // The usual file has the job.
            }
        }
        return StoredJob.read(path.resolve(JOB));
    }

    /** The stored job, if there is one. */
    public Optional<StoredJob> find() throws IOException {
        return hasJob() ? Optional.of(read()) : Optional.empty();
    }

    /** Stores the job that is in force, in the present version, and forgets any upgrade. After a crash, the old or the new is there whole. */
    public void store(StoredJob job) throws IOException {
        write(path.resolve(JOB), job.text());
        for (Path next : nextJobs()) {
            Files.delete(next);
        }
        Files.deleteIfExists(path.resolve(CLAIMS));
    }

    /**
     * Stores a job that comes into force with the engine's next upgrade. The checkpoint that commits that thus switches both at once.
     *
     * @param outputs the new outputs, which another attempt may write again if this one is cut short
     */
    public void storeNext(StoredJob job, Collection<String> outputs) throws IOException {
        write(path.resolve(CLAIMS), String.join("\n", outputs));
        write(jobAfter(upgrades() + 1), job.text());
    }

    /** The new outputs of an upgrade that was cut short before it came into force. */
    public List<String> claimedOutputs() throws IOException {
        return Files.exists(jobAfter(upgrades() + 1)) ? Files.readAllLines(path.resolve(CLAIMS)) : List.of();
    }

    private long upgrades() {
        return newest().map(Checkpoint::upgrades).orElse(0L);
    }

    private Path jobAfter(long upgrades) {
        return path.resolve("job." + upgrades + ".properties");
    }

    private List<Path> nextJobs() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file ->
                            NEXT_JOB.matcher(String.valueOf(file.getFileName())).matches())
                    .toList();
        }
    }

    private void write(Path file, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (Files.exists(file) && Arrays.equals(bytes, Files.readAllBytes(file))) {
            return;
        }
        try {
            Files.write(path.resolve(NEW_JOB), bytes);
            force(path.resolve(NEW_JOB));
            Files.move(path.resolve(NEW_JOB), file, StandardCopyOption.ATOMIC_MOVE);
            force(path);
        } catch (IOException e) {
            throw new MillraceException(
                    Message.of("Cannot store the job in {} ({}). Make room, or name another {}.", path, e, Setting.DIR),
                    e);
        }
    }

    private static void force(Path fileOrDirectory) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrDirectory)) {
            channel.force(true);
        }
    }

    /** The newest checkpoint, if it says that the input has ended and all results are out. */
    public Optional<Checkpoint> finish() {
        return newest().filter(Checkpoint::finished);
    }

    public Optional<Checkpoint> newest() {
        return Checkpoints.list(path).stream()
                .filter(checkpoint -> !checkpoint.savepoint())
                .reduce((older, newer) -> newer);
    }
}
