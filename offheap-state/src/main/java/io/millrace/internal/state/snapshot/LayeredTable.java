package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.table.SlotShape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The sections of one table in a chain, newest first. Of the records for one key and namespace, the first counts. */
final class LayeredTable {
    final Path newestFile;
    final String name;
    final SlotShape shape;

    /** The layers that still count, newest first. */
    final List<Layer> layers = new ArrayList<>();

    final BitSet groups = new BitSet();
    final BitSet wholeGroups = new BitSet();
    private long liveBytes;

    LayeredTable(Path newestFile, Section newest) {
        this.newestFile = newestFile;
        name = newest.table();
        shape = newest.shape();
    }

    /** Adds a section that is older than all so far. */
    void addBeneath(int fileIndex, SnapshotReader reader, Section section) {
        if (!section.shape().equals(shape)) {
            String other = newestFile + " holds it as " + shape;
            throw new SnapshotException(reader.path(), "holds '" + name + "' as " + section.shape() + ", but " + other);
        }
        Layer layer = new Layer(fileIndex, reader, section, without(section.groups(), wholeGroups));
        liveBytes += layer.share(section.liveBytes(), without(section.groups(), groups));
        groups.or(section.groups());
        wholeGroups.or(section.wholeGroups());
        if (!layer.isSpent()) {
            layers.add(layer);
        }
    }

    /** About what the table would take if it were written whole. */
    long liveBytes() {
        return liveBytes;
    }

    /** Throws if the chain holds changes to something that it does not hold. */
    void requireBase() {
        for (Layer layer : layers) {
            if (!without(layer.groups(), wholeGroups).isEmpty()) {
                throw new SnapshotException(
                        layer.reader().path(),
                        "holds changes to '" + name + "', but the snapshot that they change is not among those given");
            }
        }
    }

    static BitSet without(BitSet all, BitSet some) {
        BitSet rest = (BitSet) all.clone();
        rest.andNot(some);
        return rest;
    }
}
