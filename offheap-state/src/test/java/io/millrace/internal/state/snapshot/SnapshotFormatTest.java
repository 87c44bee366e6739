package io.millrace.internal.state.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ShardedTable;
import io.millrace.internal.state.ShardedTable.Name;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LeakCheck.class)
class SnapshotFormatTest {
    private static final Path FIXTURES =
            Path.of(System.getProperty("millrace.root"), "offheap-state/src/test/resources/snapshot-v1");

    @Test
    void versionOneIsStillWrittenAndReadByteForByte(@TempDir Path dir) throws IOException {
        Random random = new Random(1);
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = store.add("bars", new SlotShape(8, 16, List.of(8)));
            table.putAll(0, 80, random);
            table.schedule(new Name(1, 0), 60);
            store.save(false);
            table.removeAll(2, 4);
            table.putAll(3, 5, random);
            table.schedule(new Name(5, 0), 30);
            store.save(false);

            for (int i = 0; i < store.chain.size(); i++) {
                SnapshotFile written = store.chain.get(i);
                Path fixture = FIXTURES.resolve(written.path().getFileName());
                assertThat(written.path()).hasBinaryContent(Files.readAllBytes(fixture));
                store.chain.set(i, new SnapshotFile(fixture, written.bytes(), written.checksum()));
            }
            store.restore(2);
            table.fire(Long.MAX_VALUE);
        }
    }

    @Test
    void aSectionsGroupsAreThoseThatItsWorkerOwns() {
        for (int workers : new int[] {1, 2, 3, 7, 100, 1023, KeyHash.GROUPS}) {
            for (int worker = 0; worker < workers; worker++) {
                BitSet owned = new BitSet();
                for (int group = 0; group < KeyHash.GROUPS; group++) {
                    owned.set(group, KeyHash.owner((long) group << 54, workers) == worker);
                }
                assertThat(KeyHash.groupsOf(worker, workers)).isEqualTo(owned);
            }
        }
    }
}
