package io.millrace.connectors.internal.follow;

import io.millrace.Engine;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.table.ForwardingTable;
import io.millrace.connectors.internal.table.InputTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a source that are followed.
 *
 * @param byIndex each file, folder or pattern, by its place among the source's arguments
 * @param excluded directories whose contents are no part of any folder
 */
public record FollowedFiles(Map<Integer, InputSource> byIndex, List<Path> excluded) {
    /** Each file has one lane or two, and the list of lanes must fit one entry of the journal. */
    public static final int MAX_FILES = 10_000;

    private static final long LOOK_MILLIS = 100;

    /** Whether an argument is of a kind that can be followed. */
    public static boolean suits(InputSource argument) {
        return argument instanceof Folder
                || (!argument.isLive()
                        && argument.path()
                                .filter(file -> Files.isRegularFile(file) || isBetweenRotations(file))
                                .isPresent());
    }

    /** Whether a file has been rotated away, and its successor is yet to be made. */
    public static boolean isBetweenRotations(Path file) {
        try {
            return !Files.exists(file) && !RotatedNames.beside(file).isEmpty();
        } catch (IOException unlisted) {
            return false;
        }
    }

    String name() {
        return byIndex.values().stream().map(InputSource::name).collect(Collectors.joining(" and "));
    }

    List<FileWatch> watches(FileOpener opener, List<String> lanes) {
        return byIndex.entrySet().stream()
                .map(argument -> new FileWatch(argument.getKey(), argument.getValue(), excluded, opener, lanes))
                .toList();
    }

    /** What the files have now, by which to choose the source's columns. It waits until there is a row. */
    public List<LaneInput> awaitRows(FileOpener opener) {
        Map<FileMark, LaneInput> found = new LinkedHashMap<>();
        List<FileWatch> watches = watches(opener, List.of());
        FileWatch.Listener listener = new FileWatch.Listener() {
            @Override
            public boolean isBeingRead(@Nullable Object key) {
                return false;
            }

            @Override
            public boolean take(FoundFile file, long sizeBytes) {
                found.put(file.mark(), file.batch(opener));
                return true;
            }
        };
        while (true) {
            watches.forEach(watch -> watch.look(listener));
            if (!found.isEmpty() && watches.stream().noneMatch(FileWatch::isSettling)) {
                return List.copyOf(found.values());
            }
            try {
                Thread.sleep(LOOK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InputException("Waiting for {} was interrupted.", name());
            }
        }
    }

    /** One input for the pump, which stands for all of them. It has the columns of one that {@link #awaitRows} gave. */
    public PreparedInput asInput(PreparedInput sample, FileOpener opener) {
        return new PreparedInput(
                new Table(sample.table(), this, opener),
                sample.copier(),
                sample.layoutChecksum(),
                sample.laneName(),
                sample.inputs(),
                Long.MIN_VALUE);
    }

    private static final class Table extends ForwardingTable implements MultiLaneInput {
        private final FollowedFiles files;
        private final FileOpener opener;

        Table(InputTable sample, FollowedFiles files, FileOpener opener) {
            super(sample);
            this.files = files;
            this.opener = opener;
        }

        @Override
        public Feed openLanes(Engine engine, Source source, PreparedInput prepared) {
            return new Follower(engine, source, files, opener);
        }
    }
}
