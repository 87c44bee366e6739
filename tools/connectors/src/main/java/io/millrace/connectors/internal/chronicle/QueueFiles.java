package io.millrace.connectors.internal.chronicle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.connectors.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;

/**
 * Notices a file that is missing from the middle of a queue. Chronicle makes no file for a day without documents, so a tailer takes a lost
 * one for such a day. A job that writes a queue therefore lists its files, a name on each line, and a reader remembers those that it has seen.
 * The list is not forced to the disk: without it, only this check is lost.
 */
public final class QueueFiles {
    private static final String LIST = "millrace.files";

    private final QueueAddress address;

    /** The file that is being read, and the later ones that are known to have been there. */
    private final NavigableSet<String> known = new TreeSet<>();

    private long lastIndex = QueueCursor.NO_INDEX;

    public QueueFiles(QueueAddress address) {
        this.address = address;
    }

    /** The names of the files of documents that a queue has, oldest first. */
    public static List<String> present(Path queue) throws IOException {
        try (Stream<Path> files = Files.list(queue)) {
            return sorted(files.map(file -> String.valueOf(file.getFileName())));
        }
    }

    private static List<String> listed(Path queue) throws IOException {
        try {
            return sorted(Files.readString(queue.resolve(LIST), ISO_8859_1).lines());
        } catch (NoSuchFileException writtenByAnotherProgram) {
            return List.of();
        }
    }

    private static List<String> sorted(Stream<String> names) {
        return names.filter(name -> name.endsWith(SingleChronicleQueue.SUFFIX))
                .sorted()
                .toList();
    }

    /** Adds a queue's new files to its list, and drops those before its oldest. */
    public static void list(Path queue) throws IOException {
        NavigableSet<String> names = new TreeSet<>(present(queue));
        listed(queue).stream().filter(name -> names.floor(name) != null).forEach(names::add);
        Path draft = Files.write(queue.resolve(LIST + ".tmp"), names);
        Files.move(draft, queue.resolve(LIST), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Is shown each document in turn, and throws {@link InputException} if a file between it and the last has gone. */
    public void follow(QueueCursor cursor) throws IOException {
        // Indexes rise by one within a file, and jump between files.
        if (known.isEmpty() || cursor.index() != lastIndex + 1) {
            enter(cursor.fileName());
        }
        lastIndex = cursor.index();
    }

    private void enter(String file) throws IOException {
        String left = known.isEmpty() ? file : known.first();
        known.addAll(listed(address.path()));
        for (String name : known.tailSet(left, false)) {
            if (name.compareTo(file) < 0 && Files.notExists(address.path().resolve(name))) {
                throw new InputException(
                        "{} has lost its file {}, which lies between others. Put it back; or, to read on without its documents, delete any {} there and run again.",
                        address,
                        name,
                        LIST);
            }
        }
        known.addAll(present(address.path()));
        known.add(file);
        known.headSet(file).clear();
    }
}
