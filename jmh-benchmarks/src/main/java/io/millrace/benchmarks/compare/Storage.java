package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Ballast;
import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where runs keep their files, and how many rows they may journal there. */
record Storage(Path disk, Optional<Path> tmpfs) {
    private static final long MAX_JOURNAL_BYTES = 3L << 30;

    /** More than any contender journals for a row. */
    private static final long ROW_BYTES = 64;

    static Storage find() throws IOException {
        return new Storage(Scratch.disk(), Scratch.tmpfs());
    }

    /** Without a tmpfs, the figure on disk would be measured twice. */
    boolean admits(Entrant entrant) {
        return entrant.journal() != Entrant.Journal.DISK || tmpfs.isPresent();
    }

    Path directory(Entrant.Journal journal) {
        return journal == Entrant.Journal.FASTEST ? tmpfs.orElse(disk) : disk;
    }

    String medium(Entrant.Journal journal) {
        return journal == Entrant.Journal.FASTEST && tmpfs.isPresent() ? "tmpfs" : "disk";
    }

    long maxRows(Entrant entrant) throws IOException {
        if (entrant.journal() == Entrant.Journal.NONE || entrant.job().prunesJournal()) {
            return Long.MAX_VALUE;
        }
        return journalBytes(directory(entrant.journal())) / ROW_BYTES;
    }

    /** Has ballast go before an entrant with a journal: as much as that may take, whether on tmpfs or in a disk's page cache. */
    void warmMemoryFor(Entrant entrant) throws IOException {
        if (entrant.journal() != Entrant.Journal.NONE && tmpfs.isPresent()) {
            try (Scratch ballast = new Scratch(tmpfs.get())) {
                Ballast.fillAndDelete(ballast.path(), journalBytes(tmpfs.get()));
            }
        }
    }

    private static long journalBytes(Path directory) throws IOException {
        long freeBytes = Files.getFileStore(directory).getUsableSpace();
        return Math.min(MAX_JOURNAL_BYTES, freeBytes / 2);
    }
}
