package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.OutputFiles;
import io.millrace.connectors.internal.sink.Part;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.connectors.output.Publishing;
import io.millrace.diagnostic.Message;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a folder of {@link Part}s, each of which appears whole. The open part grows under a hidden name beside the folder. Where a part
 * ends depends on the clock, so a recovery reads from the names which results the folder has, and skips those.
 */
final class PartsSink<T> implements StoredSink<T> {
    /** It has no rows, and gives readers the columns before there is any result. */
    private static final Part EMPTY = new Part(0, 0);

    private final FileOutput output;
    private final Path folder;
    private final Function<Path, FileSink<T>> files;
    private volatile @Nullable FileSink<T> openPart;

    /** How many results it has been given, and how many the folder has, which during a recovery may be more. */
    private long given;

    private long published;
    private boolean journaled;
    private boolean recovered;
    private boolean ended;

    PartsSink(FileOutput output, Path folder, Function<Path, FileSink<T>> files) {
        this.output = output;
        this.folder = folder;
        this.files = files;
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        given = checkpointed.results();
        journaled = checkpointed.bytes().length > 0;
        ByteBuffer position =
                given == 0 ? ByteBuffer.allocate(Long.BYTES) : PositionHeader.PARTS.read(checkpointed, folder);
        long publishedThen = position.getLong();
        byte[] ofOpenPart = new byte[position.remaining()];
        position.get(ofOpenPart);
        try {
            makeFolder();
            keepPartsFor(publishedThen, checkpointed.mayRetract());
        } catch (IOException e) {
            throw OutputException.writing(folder.toString(), e);
        }
        if (published < given) {
            openPart(new SinkPosition(given - published, ofOpenPart));
        }
        return given;
    }

    /** Makes it even if parts are lost, since a replay writes parts only where it finds a folder. */
    private void makeFolder() throws IOException {
        if (Files.isRegularFile(folder)) {
            if (given > 0) {
                throw new OutputMismatchException(
                        Message.of(
                                "{} is a file, but the run had made it a folder of parts. Move the file away, and run again.",
                                folder),
                        null);
            }
            Files.delete(folder);
        }
        Folders.create(folder);
        OutputFiles.requireOnlyParts(folder);
        if (given == 0 || !Files.exists(EMPTY.in(folder))) {
            FileSink<T> empty = files.apply(Folders.hiddenBeside(Path.of(OutputFiles.resolve(folder) + ".empty")));
            empty.open(SinkPosition.BEGINNING);
            empty.publishAs(EMPTY.in(folder));
        }
    }

    /** Decides how many results stay published, and removes the parts after those. */
    private void keepPartsFor(long publishedThen, boolean mayRetract) throws IOException {
        List<Part> parts = Part.list(folder);
        NavigableSet<Long> ends = new TreeSet<>(Set.of(0L));
        for (Part part : parts) {
            if (part.first() == ends.last()) {
                ends.add(part.end());
            }
        }
        if (ends.last() >= given && !mayRetract) {
            published = ends.last();
        } else if (ends.contains(given)) {
            published = given;
        } else if (ends.contains(publishedThen)) {
            published = publishedThen;
        } else if (ends.last() > given) {
            // A replay has written the folder anew, with other parts.
            published = Objects.requireNonNull(ends.ceiling(given));
        } else {
            String words =
                    "{} lacks the part that begins after {} results, but the run had published {}. Put it back as the run left it.";
            throw new OutputMismatchException(Message.of(words, folder, ends.last(), publishedThen), output.path());
        }
        for (int i = parts.size() - 1; i >= 0; i--) {
            Part part = parts.get(i);
            if (part.first() == published && published < given && part.end() >= given) {
                // It was the open part at the checkpoint.
                Folders.rename(part.in(folder), Folders.hiddenBeside(folder));
            } else if (part.end() > published) {
                Files.delete(part.in(folder));
            }
        }
        if (published >= given) {
            Files.deleteIfExists(Folders.hiddenBeside(folder));
        }
        Folders.force(folder);
    }

    private FileSink<T> openPart(SinkPosition position) throws IOException {
        FileSink<T> part = files.apply(Folders.hiddenBeside(folder));
        part.open(position);
        openPart = part;
        part.recovered();
        return part;
    }

    @Override
    public void accept(T result) throws IOException {
        if (given >= published) {
            FileSink<T> part = openPart;
            (part == null ? openPart(SinkPosition.BEGINNING) : part).accept(result);
        }
        given++;
    }

    @Override
    public void rest() throws IOException {
        FileSink<T> part = openPart;
        if (part != null) {
            part.rest();
        }
    }

    @Override
    public void recovered() throws IOException {
        if (published > given) {
            String words =
                    "{} has {} results, but the journal now gives only {}, so the job or the folder has changed. Resume with the job as it was.";
            throw new OutputMismatchException(Message.of(words, folder, published, given), output.path());
        }
        recovered = true;
        if (ended) {
            publishPart();
        }
    }

    @Override
    public boolean hasUnpublished() {
        return recovered && given > published;
    }

    @Override
    public void publishPart() throws IOException {
        FileSink<T> part = openPart;
        if (hasUnpublished() && part != null && part.isSound()) {
            synchronized (this) {
                part.publishAs(new Part(published, given).in(folder));
                published = given;
                openPart = null;
            }
        }
    }

    /** The results of a provisional end get a part of their own, so that taking them back disturbs no other. */
    @Override
    public void beginProvisional() throws IOException {
        publishPart();
    }

    @Override
    public void endOfResults() throws IOException {
        ended = true;
        publishPart();
    }

    /** After the header: how many results have been published, and then the open part's position, if there is one. */
    @Override
    public byte[] checkpoint() throws IOException {
        journaled = true;
        FileSink<T> part = openPart;
        byte[] ofOpenPart = part == null ? new byte[0] : part.checkpoint();
        return PositionHeader.PARTS
                .allocate(Long.BYTES + ofOpenPart.length)
                .putLong(published)
                .put(ofOpenPart)
                .array();
    }

    @Override
    public synchronized void force() throws IOException {
        FileSink<T> part = openPart;
        if (part != null) {
            part.force();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (output.publishing() != Publishing.AT_END) {
                publishPart();
            }
        } finally {
            FileSink<T> part = openPart;
            if (part != null) {
                part.abandon(journaled);
            }
        }
    }
}
