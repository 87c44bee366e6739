package io.millrace.benchmarks.compare;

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
        return journalBytes(entrant) / ROW_BYTES;
    }

    /** How much ballast goes before an entrant: as much as a journal on tmpfs may take. */
    long ballastBytes(Entrant entrant) throws IOException {
        return entrant.journal() == Entrant.Journal.FASTEST && tmpfs.isPresent() ? journalBytes(entrant) : 0;
    }

    private long journalBytes(Entrant entrant) throws IOException {
        long freeBytes = Files.getFileStore(directory(entrant.journal())).getUsableSpace();
        return Math.min(MAX_JOURNAL_BYTES, freeBytes / 2);
    }
}
