package io.millrace.connectors.internal.journal;

import io.millrace.JournalReader;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.records.ProvisionalBatches;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The rows that a run journals for one source, from its first on, as it does so. It ends when that source does. A position is the number of
 * the next entry, and the clock of the one before, by which a resumed run knows the journal again.
 */
public record FollowedJournal(JournalSource journal) implements BatchSource {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final long NO_CLOCK = Long.MIN_VALUE;

    /** The followed form of an input, if that is the directory of a run. One that waits for its first row has only its lock. */
    public static Optional<InputSource> of(InputSource input, String source) {
        Optional<Path> directory = input instanceof JournalSource run
                ? Optional.of(run.directory())
                : input instanceof Folder folder
                                && !folder.isPattern()
                                && Files.exists(folder.root().resolve("job.lock"))
                        ? Optional.of(folder.root())
                        : Optional.empty();
        return directory.map(path -> new FollowedJournal(new JournalSource(path, source)));
    }

    @Override
    public String name() {
        return journal.name();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public Optional<Path> path() {
        return journal.path();
    }

    @Override
    public Schema schema() {
        while (!JournalReader.exists(journal.directory())) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InputException("Waiting for {} was interrupted.", name());
            }
            LockSupport.parkNanos(PATIENCE.toNanos());
        }
        return journal.schema();
    }

    @Override
    public BatchReader read(ByteBuffer position) throws IOException {
        JournalReader reader = JournalReader.open(journal.directory());
        try {
            return new Entries(reader, journal.sourceIn(reader), position);
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    private static final class Entries extends JournalSource.Entries implements ProvisionalBatches {
        private boolean mayHaveEnded = true;
        private long nextSequence;
        private long clockNanos = NO_CLOCK;

        Entries(JournalReader journal, String source, ByteBuffer position) throws IOException {
            super(journal, source);
            if (position.hasRemaining()) {
                nextSequence = position.getLong();
                clockNanos = position.getLong();
            } else {
                nextSequence = journal.next() ? journal.sequence() : 1;
            }
            journal.seek(clockNanos == NO_CLOCK ? nextSequence : nextSequence - 1);
            if (clockNanos != NO_CLOCK && !(journal.next() && journal.clockNanos() == clockNanos)) {
                throw new IOException(
                        "its entry " + (nextSequence - 1)
                                + " is not the one that this job has read. Put back the journal that it followed, or begin a new job");
            }
        }

        @Override
        public void position(ByteBuffer into) {
            into.putLong(nextSequence).putLong(clockNanos);
        }

        /** Rows beyond a range still close its last windows. */
        @Override
        public void narrow(Column column, long least, long greatest) {}

        @Override
        public int next() {
            if (mayHaveEnded && journal.hasEnded(source)) {
                return END;
            } else if (!journal.next(PATIENCE)) {
                return 0;
            }
            if (!journal.isProvisional()) {
                nextSequence = journal.sequence() + 1;
                clockNanos = journal.clockNanos();
            }
            int rows = rowsOfEntry();
            mayHaveEnded = rows == 0;
            return rows;
        }

        @Override
        public boolean isProvisional() {
            return journal.isProvisional();
        }
    }
}
