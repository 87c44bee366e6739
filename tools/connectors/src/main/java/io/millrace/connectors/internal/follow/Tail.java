package io.millrace.connectors.internal.follow;

import io.millrace.Lane;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.copy.RowsBeyondRange;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.pump.LaneFeed;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves what one file gains into its live lane, on a thread that lasts while the file grows. The follower's thread starts and watches it. */
final class Tail {
    /** How long a quiet file still holds back the watermark of the others. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Source source;
    private final Lane lane;
    private final Lane batch;
    private final FileOpener opener;
    private final BooleanSupplier stopped;
    private final Consumer<Throwable> failures;
    private final RowWriter writer;

    private InputPosition position = new InputPosition(0, 0);
    private Records records = RecordView.NONE;
    private @Nullable Thread thread;
    private @Nullable Object key;
    private volatile long upToDateNanos = System.nanoTime();
    private volatile long greatestTime;
    private volatile long lastRowNanos = System.nanoTime();

    Tail(
            Source source,
            Lane lane,
            Lane batch,
            FileOpener opener,
            BooleanSupplier stopped,
            Consumer<Throwable> failures) {
        this.source = source;
        this.lane = lane;
        this.batch = batch;
        this.opener = opener;
        this.stopped = stopped;
        this.failures = failures;
        lane.leaveOutAfter(PATIENCE);
        greatestTime = lane.position()
                .map(stored -> InputPosition.read(stored).greatestTime)
                .orElse(Long.MIN_VALUE);
        writer = lane.writer(into -> {
            position.last.set(records.fingerprint());
            position.write(into);
            greatestTime = position.greatestTime;
            lastRowNanos = System.nanoTime();
        });
    }

    boolean isRunning() {
        return thread != null && thread.isAlive();
    }

    boolean isReading(@Nullable Object fileKey) {
        return isRunning() && fileKey != null && fileKey.equals(key);
    }

    /** Whether no row that its file had at some moment can be late any more: it has been read, or the lane holds the watermark for it. */
    boolean isUpToDate(long sinceNanos) {
        return !isRunning() || upToDateNanos - sinceNanos > 0;
    }

    /** The greatest event time that its live lane has reached. */
    long greatestTime() {
        return greatestTime;
    }

    /** When it last sent rows, by {@link System#nanoTime}. */
    long lastRowNanos() {
        return lastRowNanos;
    }

    /** It must not be running. */
    void advanceWatermark(long epochNanos) {
        writer.advanceWatermark(epochNanos);
    }

    void start(FoundFile file) {
        lane.label("the input " + file.named());
        lane.leaveOutAfter(PATIENCE);
        key = file.key();
        thread = new Thread(() -> run(file), "millrace-follow-" + file.mark().name());
        thread.start();
    }

    void join() throws InterruptedException {
        if (thread != null) {
            thread.join();
        }
    }

    private void run(FoundFile file) {
        try (GrowingFile bytes = new GrowingFile(file, opener, stopped)) {
            try {
                read(file, bytes);
            } catch (IOException | MillraceException e) {
                if (!bytes.hasLetGo()) {
                    throw e;
                }
            }
        } catch (NoSuchFileException moved) {
            // The watch finds it under its new name.
        } catch (IOException e) {
            failures.accept(InputException.reading(file.path().toString(), e));
        } catch (RuntimeException | Error e) {
            failures.accept(e);
        }
    }

    private void read(FoundFile file, GrowingFile bytes) throws IOException {
        PreparedInput input = opener.open(List.of(new LaneInput(bytes, lane.name(), file.partitions())))
                .get(0);
        try (InputTable table = input.table()) {
            records = table.read(silent -> {
                writer.flush();
                long emptyAt = bytes.emptyAtNanos();
                if (table.readBytes().get() == bytes.givenBytes()) {
                    upToDateNanos = emptyAt;
                }
            });
            position = input.newPosition();
            if (passOverJournaled(file)) {
                try {
                    copyAll(input.copier());
                } finally {
                    writer.flush();
                }
            }
            lane.leaveOutAfter(Duration.ZERO);
        }
    }

    /** Returns false if the file ends first, as an older copy does. */
    private boolean passOverJournaled(FoundFile file) throws IOException {
        InputPosition journaled =
                lane.position().or(batch::position).map(InputPosition::read).orElse(position);
        for (long passed = 0; passed < journaled.records; passed++) {
            if (!records.next()) {
                return false;
            }
        }
        // A batch may have taken a last line whose line break came later.
        long more = records.fingerprint().lengthBytes() - journaled.last.lengthBytes();
        if (journaled.records > 0
                && !records.fingerprint().matches(journaled.last)
                && (more < 1 || more > 2 || lane.position().isPresent())) {
            throw new InputException(
                    "{} is not what the journal has read: it differs on or before line {}. Put it back as it was, or use another {}.",
                    file.path(),
                    journaled.line,
                    Setting.DIR);
        }
        position.goOnFrom(journaled);
        return true;
    }

    private void copyAll(RowCopier copier) throws IOException {
        RowsBeyondRange beyondRange = new RowsBeyondRange(copier, source);
        while (records.next()) {
            Reject reject = copier.copy(records, writer);
            if (reject != null && copier.isStrict()) {
                writer.discard();
                records.giveBack();
                throw LaneFeed.strictFailure(reject);
            }
            position.records++;
            position.line = records.line();
            if (copier.isPassedOver()) {
                writer.discard();
            } else if (reject == null) {
                position.greatestTime = Math.max(position.greatestTime, copier.time());
                writer.append();
            } else {
                writer.reject(reject);
            }
            beyondRange.note(writer);
            if (position.records % LaneFeed.TURN_RECORDS == 0) {
                writer.flush();
                upToDateNanos = System.nanoTime();
            }
        }
    }
}
