package io.millrace.internal.state.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ShardedTable;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LeakCheck.class)
class SnapshotFaultTest {
    private static final SlotShape SHAPE = new SlotShape(8, 16, List.of(8));
    private static final int PAGE_BYTES = 4096;
    private static final int KEYS_OF_THREE_BLOCKS = 9000;

    private final Random random = new Random(1);

    @TempDir
    Path dir;

    @Test
    void everyFlippedByteAndEveryTruncationIsFound() throws IOException {
        try (SnapshotStore store = saved(3)) {
            SnapshotFile file = store.chain.get(0);
            byte[] sound = Files.readAllBytes(file.path());
            for (int at = 0; at < sound.length; at++) {
                byte[] flipped = sound.clone();
                flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                assertFound(store, file, flipped, "damaged");
                assertFound(store, file, Arrays.copyOf(sound, at), "truncated");
            }
            assertFound(store, file, Arrays.copyOf(sound, sound.length + 1), "has grown");
        }
    }

    @Test
    void aZeroedPageIsFoundAlsoWhereALaterFileSupersedesIt() throws IOException {
        try (SnapshotStore store = saved(KEYS_OF_THREE_BLOCKS)) {
            store.save(true);
            for (SnapshotFile file : store.chain) {
                byte[] sound = Files.readAllBytes(file.path());
                for (int at = 0; at < sound.length; at += 23 * PAGE_BYTES) {
                    byte[] zeroed = sound.clone();
                    Arrays.fill(zeroed, at, Math.min(at + PAGE_BYTES, sound.length), (byte) 0);
                    assertFound(store, file, zeroed, "damaged");
                }
                Files.write(file.path(), sound);
            }
            store.restore(2);
        }
    }

    @Test
    void compactionDoesNotPassDamageOn() throws IOException {
        try (SnapshotStore store = saved(KEYS_OF_THREE_BLOCKS)) {
            Path path = store.chain.get(0).path();
            byte[] bytes = Files.readAllBytes(path);
            bytes[bytes.length / 2]++;
            Files.write(path, bytes);
            assertThatThrownBy(() -> store.compact(0, 1))
                    .isInstanceOf(SnapshotException.class)
                    .hasMessageContaining(path.toString());
        }
    }

    @Test
    void aMissingFileAndAnotherOfTheSameLengthAreFound() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = store.add("bars", new SlotShape(8, 8));
            for (int i = 0; i < 2; i++) {
                table.putAll(0, 10, random);
                store.save(true);
            }
            SnapshotFile file = store.chain.get(1);
            assertThat(file.bytes()).isEqualTo(store.chain.get(0).bytes());
            assertFound(store, file, Files.readAllBytes(store.chain.get(0).path()), "another file");

            Files.delete(file.path());
            assertThatThrownBy(() -> store.restore(1)).hasMessage("The snapshot " + file.path() + " is missing");
        }
    }

    @Test
    void newerVersionsAreRefusedByName() throws IOException {
        try (SnapshotStore store = saved(3)) {
            SnapshotFile file = store.chain.get(0);
            byte[] sound = Files.readAllBytes(file.path());
            assertFound(store, file, withInt(sound, 8, 2), "format version 2");
            assertFound(store, file, withInt(sound, 12, 7), "key hash version 7");
        }
    }

    @Test
    void aWrongLengthUnderRightChecksumsIsNotFollowed() throws IOException {
        try (SnapshotStore store = saved(3)) {
            SnapshotFile file = store.chain.get(0);
            SnapshotReader reader = new SnapshotReader(file);
            int bodyBytes = (int) reader.bodyBytes();
            byte[] sound = Files.readAllBytes(file.path());
            int recordLength = SnapshotFormat.HEADER_BYTES;
            int blobLength = recordLength + 48;
            for (int at : new int[] {recordLength, recordLength + 4, blobLength, blobLength + 4}) {
                for (int length : new int[] {-8, 40, Integer.MAX_VALUE}) {
                    byte[] wrong = withInt(sound, at, length);
                    int[] checksums = {SnapshotFormat.checksum(ByteBuffer.wrap(wrong, 0, bodyBytes))};
                    ByteBuffer directory = SnapshotFormat.encodeDirectory(reader.sections(), checksums);
                    store.chain.set(0, new SnapshotFile(file.path(), file.bytes(), SnapshotFormat.checksum(directory)));
                    directory.get(wrong, bodyBytes, directory.remaining());
                    Files.write(file.path(), wrong);
                    assertThatThrownBy(() -> store.restore(1)).hasMessageContaining("malformed");
                }
            }
        }
    }

    @Test
    void anUnknownTableAndAnotherShapeAreRefused() throws IOException {
        try (SnapshotStore store = saved(3);
                ShardedTable other = new ShardedTable("other", new SlotShape(8, 16), 1)) {
            assertThatThrownBy(() -> Snapshots.load(store.chain, Map.of("other", other.parts())))
                    .isInstanceOf(SnapshotException.class)
                    .hasMessageContainingAll("0.snapshot", "'bars', which this job lacks");
            assertThatThrownBy(() -> Snapshots.load(store.chain, Map.of("bars", other.parts())))
                    .isInstanceOf(SnapshotException.class)
                    .hasMessageContainingAll("0.snapshot", "blobOffsets=[8]", "blobOffsets=[]");
        }
    }

    @Test
    void aDeltaWithoutItsBaseIsRefused() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = store.add("bars", SHAPE);
            table.putAll(0, 1000, random);
            store.save(false);
            table.putAll(0, 1, random);
            store.save(false);
            store.chain.remove(0);
            assertThatThrownBy(() -> store.restore(1)).hasMessageContainingAll("1.snapshot", "not among those given");
            assertThatThrownBy(() -> store.compact(0, 1)).hasMessageContaining("not among those given");
        }
    }

    @Test
    void loadingPastTheBudgetNamesTheTable() throws IOException {
        try (SnapshotStore store = saved(KEYS_OF_THREE_BLOCKS)) {
            assertThatThrownBy(() -> store.restore(2, new MemoryBudget(100_000)))
                    .isInstanceOfSatisfying(
                            BudgetExceededException.class,
                            e -> assertThat(e.tag()).isEqualTo("bars"));
        }
    }

    @Test
    void aDiskThatFillsInMidTableLosesNoChange() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = store.add("bars", SHAPE);
            table.putAll(0, 3 * KEYS_OF_THREE_BLOCKS, random);
            store.save(false);
            table.putAll(0, KEYS_OF_THREE_BLOCKS, random);
            AtomicLong freeBytes = new AtomicLong(SnapshotFormat.BLOCK_BYTES);
            SnapshotWriter.Space space = bytes -> {
                if (freeBytes.addAndGet(-bytes) < 0) {
                    throw new IOException("full");
                }
            };
            List<SnapshotCopy> copies = store.freeze(false, space, 0);
            assertThatThrownBy(() -> store.finish(copies))
                    .isInstanceOf(IOException.class)
                    .hasMessage("full");
            table.removeAll(0, 10);
            store.save(false);
            store.restore(2);
        }
    }

    @Test
    void aKeyOnTheWrongWorkerIsRefusedWhenWrittenRatherThanLost() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = store.add("bars", SHAPE);
            table.putAll(0, 100, random);
            SnapshotCopy copy = new SnapshotCopy(
                    number -> store.newWriter(bytes -> {}),
                    MemoryBudget.unlimited().account("blocks"),
                    () -> false);
            copy.freeze("bars", table.parts().get(0), 0, 2, true);
            assertThatThrownBy(() -> store.finish(List.of(copy))).hasMessageContaining("belongs to another");
        }
    }

    private SnapshotStore saved(int keys) throws IOException {
        SnapshotStore store = new SnapshotStore(dir, 1);
        store.add("bars", SHAPE).putAll(0, keys, random);
        store.save(false);
        return store;
    }

    private static byte[] withInt(byte[] bytes, int offset, int value) {
        byte[] changed = bytes.clone();
        ByteBuffer.wrap(changed).order(ByteOrder.LITTLE_ENDIAN).putInt(offset, value);
        return changed;
    }

    private static void assertFound(SnapshotStore store, SnapshotFile file, byte[] contents, String fault)
            throws IOException {
        // A file that is emptied and written again is forced to disk by some file systems.
        Files.delete(file.path());
        Files.write(file.path(), contents);
        assertThatThrownBy(() -> Snapshots.verify(file))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContainingAll(file.path().toString(), fault);
        assertThatThrownBy(() -> store.restore(1))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContainingAll(file.path().toString(), fault);
    }
}
