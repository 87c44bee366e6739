package io.millrace.internal.state.snapshot;

import java.util.BitSet;

/**
 * A {@link Section} in a chain of snapshots, with the key groups in which it has not been superseded.
 *
 * @param fileIndex the place of its file in the chain
 * @param groups the key groups for which no later section is whole
 */
record Layer(int fileIndex, SnapshotReader reader, Section section, BitSet groups) {
    /** Returns whether it adds nothing to the chain. */
    boolean isSpent() {
        return groups.isEmpty() || (section.bytes() == 0 && !groups.intersects(section.wholeGroups()));
    }

    /** The groups in which its records change those of earlier layers. */
    BitSet deltaGroups() {
        return LayeredTable.without(groups, section.wholeGroups());
    }

    /** The part of a size of the section that falls to some of its groups, if keys are evenly spread. */
    long share(long bytes, BitSet some) {
        return bytes * some.cardinality() / Math.max(1, section.groups().cardinality());
    }
}
