package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.table.KeyHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A full snapshot and its deltas, as their directories describe them: which sections are still needed, and when to compact them. */
final class SnapshotChain {
    /** The most files that may bear on one key group of a table. */
    static final int MAX_GENERATIONS = 16;

    /** Waste that is not worth a compaction, however little state there is. */
    static final long SLACK_BYTES = 64 << 10;

    private final List<SnapshotReader> readers;
    private final Map<String, LayeredTable> tables = new TreeMap<>();

    /** For each file, the key groups in which it still counts. */
    private final List<BitSet> groupsByFile = new ArrayList<>();

    SnapshotChain(List<SnapshotFile> oldestFirst) {
        readers = oldestFirst.stream().map(SnapshotReader::new).toList();
        readers.forEach(reader -> groupsByFile.add(new BitSet()));
        for (int file = readers.size() - 1; file >= 0; file--) {
            SnapshotReader reader = readers.get(file);
            for (int i = reader.sections().size() - 1; i >= 0; i--) {
                Section section = reader.sections().get(i);
                tables.computeIfAbsent(section.table(), name -> new LayeredTable(reader.path(), section))
                        .addBeneath(file, reader, section);
            }
        }
        layers().forEach(layer -> groupsByFile.get(layer.fileIndex()).or(layer.groups()));
    }

    Collection<LayeredTable> tables() {
        return tables.values();
    }

    /** Checks all that has not been read. */
    void verifyRest() {
        readers.forEach(SnapshotReader::verifyRest);
    }

    List<SnapshotFile> needed() {
        return neededBefore(readers.size()).map(SnapshotReader::file).toList();
    }

    int compactFrom() {
        long limitBytes = SLACK_BYTES
                + 2 * tables().stream().mapToLong(LayeredTable::liveBytes).sum();
        if (readers.size() < 2 || (generations() <= MAX_GENERATIONS && bytesBefore(readers.size()) <= limitBytes)) {
            return -1;
        }
        int firstDelta = layers().filter(layer -> !layer.deltaGroups().isEmpty())
                .mapToInt(Layer::fileIndex)
                .min()
                .orElse(0);
        long baseBytes = bytesBefore(firstDelta);
        long deltaBytes = layers().filter(layer -> layer.fileIndex() >= firstDelta)
                .mapToLong(layer -> layer.share(layer.section().bytes(), layer.groups()))
                .sum();
        boolean deltasSuffice =
                readers.size() - firstDelta > 1 && 2 * deltaBytes < baseBytes && baseBytes + deltaBytes <= limitBytes;
        return deltasSuffice ? firstDelta : 0;
    }

    private int generations() {
        return tables().stream().mapToInt(SnapshotChain::generations).max().orElse(0);
    }

    private static int generations(LayeredTable table) {
        int[] filesByGroup = new int[KeyHash.GROUPS];
        table.layers.forEach(layer -> layer.groups().stream().forEach(group -> filesByGroup[group]++));
        return Arrays.stream(filesByGroup).max().orElse(0);
    }

    private long bytesBefore(int end) {
        return neededBefore(end).mapToLong(SnapshotReader::bodyBytes).sum();
    }

    private Stream<SnapshotReader> neededBefore(int end) {
        return IntStream.range(0, end)
                .filter(file -> !groupsByFile.get(file).isEmpty())
                .mapToObj(readers::get);
    }

    private Stream<Layer> layers() {
        return tables().stream().flatMap(table -> table.layers.stream());
    }
}
