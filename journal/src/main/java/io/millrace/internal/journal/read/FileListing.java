package io.millrace.internal.journal.read;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueMetadata;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A listing of a journal's files, taken at one moment. A writer may add files since, and pruning may take the oldest away, so a file
 * is called missing only after a second look.
 */
public final class FileListing {
    private final Path journalDir;
    private final NavigableMap<Integer, Path> files;
    private final int highestInMetadata;

    private FileListing(Path journalDir, NavigableMap<Integer, Path> files, int highestInMetadata) {
        this.journalDir = journalDir;
        this.files = files;
        this.highestInMetadata = highestInMetadata;
    }

    public static FileListing of(Path journalDir) {
        NavigableMap<Integer, Path> files = new TreeMap<>();
        if (Files.notExists(journalDir) || Files.isRegularFile(journalDir)) {
            return new FileListing(journalDir, files, -1);
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(journalDir, FileNames::hasSuffix)) {
            int highestInMetadata = QueueMetadata.highestFile(journalDir);
            entries.forEach(file -> files.put(FileNames.number(file), file));
            return new FileListing(journalDir, files, highestInMetadata);
        } catch (IOException | DirectoryIteratorException e) {
            throw JournalException.cannot("list the journal", journalDir, e);
        }
    }

    static JournalException noJournal(Path journalDir) {
        return new JournalException("There is no journal in " + journalDir + ". Give the directory of an earlier run.");
    }

    /** The oldest file's number, or -1 if there is no sign of any file. */
    public int oldest() {
        return files.isEmpty() ? highestInMetadata : files.firstKey();
    }

    /** The number of the newest file that there is or should be, or -1. */
    public int newest() {
        return Math.max(highestInMetadata, files.isEmpty() ? -1 : files.lastKey());
    }

    public Iterable<Integer> oldestFirst() {
        return files.keySet();
    }

    public Iterable<Integer> newestFirst() {
        return files.descendingKeySet();
    }

    /** The numbers below one, oldest first. */
    public Set<Integer> before(int number) {
        return files.headMap(number).keySet();
    }

    /** Where a file is, or would be. */
    public Path path(int number) {
        Path listed = files.get(number);
        return listed != null ? listed : FileNames.path(journalDir, number);
    }

    /** The file to try after one that could not be opened, so that a run of missing files counts as one fault. */
    int after(int number) {
        if (files.containsKey(number)) {
            return number + 1;
        }
        Integer next = files.higherKey(number);
        return next == null ? newest() + 1 : next;
    }

    /**
     * Opens a file and checks its head. Returns null if the journal ends before it, as it does before a newest file
     * that has no head yet.
     *
     * @throws PrunedException if the journal now starts after it
     */
    public @Nullable EntryReader open(int number, long lastSoundSequence) {
        if (number < 0 || number > newest()) {
            return null;
        }
        Path path = path(number);
        MappedFile file = MappedFile.open(path);
        if (file == null) {
            checkMayBeAbsent(number, lastSoundSequence);
            return null;
        }
        try {
            FileHead head = new HeadReader(file, lastSoundSequence).read(number <= highestInMetadata);
            if (head != null) {
                return new EntryReader(file, number, head);
            }
            // Only the newest file can be unfinished, and only a journal's very first has no file before it.
            if (number < newest() || (number > 0 && number == oldest())) {
                throw new JournalDamageException(path, lastSoundSequence, "the file has no head");
            }
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
        file.close();
        return null;
    }

    /** Opens a file, or returns null if its head is unfinished, damaged or gone. */
    private @Nullable EntryReader openIfSound(int number) {
        try {
            return open(number, 0);
        } catch (JournalDamageException | PrunedException e) {
            return null;
        }
    }

    /** Returns a file's head, or null if that is unfinished, damaged or gone. */
    public @Nullable FileHead headIfSound(int number) {
        try (EntryReader file = openIfSound(number)) {
            return file == null ? null : file.head();
        }
    }

    /** The newest file with a sound head that starts at or before a sequence, of a journal if one is given; or -1. */
    public int newestStartingBy(long sequence, @Nullable UUID journalId) {
        try (EntryReader file = openNewest(head ->
                head.firstSequence() <= sequence && (journalId == null || journalId.equals(head.journalId())))) {
            return file == null ? -1 : file.number();
        }
    }

    /** Opens the newest file whose head is sound and wanted, if there is one. */
    @Nullable
    EntryReader openNewest(Predicate<FileHead> wanted) {
        for (int number : newestFirst()) {
            EntryReader file = openIfSound(number);
            if (file != null) {
                if (wanted.test(file.head())) {
                    return file;
                }
                file.close();
            }
        }
        return null;
    }

    private void checkMayBeAbsent(int number, long lastSoundSequence) {
        FileListing now = of(journalDir);
        Path path = path(number);
        if (now.oldest() > number) {
            throw new PrunedException(path);
        }
        // A writer that opens the journal deletes an unfinished newest file, and later begins it again.
        if (number == newest() && (now.newest() < number || now.files.containsKey(number))) {
            return;
        }
        int others = after(number) - number - 1;
        String what = others == 0 ? "the file is missing" : "the file is missing, with the " + others + " after it";
        if (files.higherKey(number) == null) {
            what += ", going by " + QueueMetadata.path(journalDir).getFileName();
        }
        throw new JournalDamageException(path, lastSoundSequence, what);
    }
}
