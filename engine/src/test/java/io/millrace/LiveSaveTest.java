package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.checkpoint.SnapshotDisk;
import io.millrace.internal.runtime.WatchedDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A savepoint that is taken from outside, while the engine goes on and removes the checkpoint that is being copied. */
@ExtendWith(NoLeaks.class)
class LiveSaveTest {
    @TempDir
    Path dir;

    private final FeedRun run = new FeedRun(List.of());
    private int rows = 100;

    @Test
    void aCheckpointThatGoesInMidCopyGivesWayToTheNewest() {
        try (Engine engine = run.builder().directory(dir).start()) {
            saveWhileOvertaken(engine, 1);

            List<Checkpoint> all = Checkpoints.list(dir);
            assertThat(all).extracting(Checkpoint::savepoint).containsExactly(false, false, true);
            assertThat(all.get(2).sequence()).isEqualTo(all.get(1).sequence());
            assertThat(Checkpoints.verify(dir)).isEmpty();
        }
    }

    @Test
    void anEngineThatIsAlwaysFasterIsNamedAndNothingIsLeftBehind() {
        try (Engine engine = run.builder().directory(dir).start()) {
            assertThatThrownBy(() -> saveWhileOvertaken(engine, Integer.MAX_VALUE))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContainingAll("faster than one can be copied", "Stop it first");
            assertThat(dir.resolve("savepoints")).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"create", "write", "move"})
    void ofTwoSaversOfOneNameOneWinsWholeAndTheOtherIsTold(String overtakenAt) {
        try (Engine engine = run.builder().directory(dir).start()) {
            run.feed(engine, rows);
            engine.checkpoint();
            List<Checkpoint> won = new ArrayList<>();
            WatchedDisk slow = new WatchedDisk() {
                @Override
                protected void before(String operation, Path path) {
                    if (operation.equals(overtakenAt) && won.isEmpty()) {
                        run.feed(engine, rows + 1);
                        won.add(engine.savepoint("noon"));
                    }
                }
            };

            assertThatThrownBy(() -> saveNoon(slow))
                    .hasMessageContainingAll("noon exists already", "Choose another name");

            assertThat(Savepoints.read(dir.resolve("savepoints/noon")).sequence())
                    .isEqualTo(won.get(0).sequence());
            assertThat(Checkpoints.verify(dir)).isEmpty();
            assertThat(dir.resolve("savepoints").toFile().list()).containsExactly("noon");
        }
    }

    @Test
    void whatAKilledSaverLeftIsNotListedAndGoesWithTheNextOfItsName() {
        run.finishIn(dir);
        WatchedDisk killing = new WatchedDisk() {
            @Override
            protected void before(String operation, Path path) {
                if (operation.equals("move")) {
                    throw new Error("killed");
                }
            }
        };
        assertThatThrownBy(() -> saveNoon(killing)).isInstanceOf(Error.class);
        assertThat(dir.resolve("savepoints")).isNotEmptyDirectory();
        assertThat(Checkpoints.list(dir)).noneMatch(Checkpoint::savepoint);

        saveNoon(new WatchedDisk());

        assertThat(Checkpoints.verify(dir)).isEmpty();
        assertThat(dir.resolve("savepoints").toFile().list()).containsExactly("noon");
    }

    private void saveNoon(WatchedDisk disk) {
        RunDirectory directory = new RunDirectory(dir);
        Savepoints.writeNewest(directory, manifest -> true, directory.savepoint("noon"), new SnapshotDisk(disk, 0));
    }

    private void saveWhileOvertaken(Engine engine, int times) {
        run.feed(engine, rows);
        engine.checkpoint();
        RunDirectory directory = new RunDirectory(dir);
        WatchedDisk disk = new WatchedDisk() {
            private int left = times;

            @Override
            protected void before(String operation, Path path) {
                if (operation.equals("create") && left-- > 0) {
                    Path needed =
                            Inventory.readable(directory).get(0).files().get(0).path();
                    while (Files.exists(needed)) {
                        assertThat(rows)
                                .as("rows before the snapshot is merged away")
                                .isLessThan(100_000);
                        rows += 150;
                        run.feed(engine, rows);
                        engine.checkpoint();
                    }
                }
            }
        };
        saveNoon(disk);
    }
}
