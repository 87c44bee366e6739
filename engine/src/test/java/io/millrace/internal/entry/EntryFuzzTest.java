package io.millrace.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.Reject;
import io.millrace.fuzz.Fuzzing;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class EntryFuzzTest {
    private static final Schema SCHEMA = EntryFuzzer.SCHEMA;

    /** Coverage-guided: short and seeded, or for {@code -Dmillrace.fuzzSeconds} with a new seed. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    @EnabledOnOs(
            value = {OS.LINUX, OS.MAC},
            disabledReason = "Jazzer is started as on Unix")
    void editedEntriesAreReadWithinTheirBoundsOrRefused(@TempDir Path corpus) throws Exception {
        List<byte[]> seeds = soundEntries();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed" + i), seeds.get(i));
        }
        Fuzzing.run(EntryFuzzer.class, corpus, 5000, "-max_len=1024");
    }

    @Test
    void anEntryWithAnyByteChangedOrCutShortIsReadWithinItsBoundsOrRefused() {
        assertThat(soundEntries()).extracting(EntryFuzzer::read).containsExactly(3, 40, 0, 1, 0, 0, 0, 0, 0);
        for (byte[] sound : soundEntries()) {
            for (int i = 0; i < sound.length; i++) {
                EntryFuzzer.fuzzerTestOneInput(Arrays.copyOf(sound, i));
                for (int change : new int[] {1, 4, 0x80, 0xFF}) {
                    byte[] edited = sound.clone();
                    edited[i] ^= (byte) change;
                    EntryFuzzer.fuzzerTestOneInput(edited);
                }
            }
        }
    }

    private static List<byte[]> soundEntries() {
        return List.of(
                bytes(rows(3, "note")),
                bytes(rows(40, "n".repeat(66))),
                bytes(rows(0, "")),
                wholeRow(),
                bytes(ControlEntry.openLane(0, 1, "second", true)),
                bytes(ControlEntry.endLane(0, 0)),
                bytes(ControlEntry.finish()),
                bytes(new ControlEntry().tick()),
                bytes(new ControlEntry().watermark(0, 0, 5)));
    }

    private static PendingRows rows(int count, String firstNote) {
        PendingRows rows =
                new PendingRows(0, 0, new RowLayout(SCHEMA), 0, LeapRule.DOUBT_ALL, 100, into -> into.putInt(7));
        for (int i = 0; i < count; i++) {
            rows.row()
                    .set(SCHEMA.timestamp("time"), i)
                    .set(SCHEMA.text("key"), "k" + i % 3)
                    .set(SCHEMA.decimal("wide"), -i);
            if (i % 4 != 1) {
                rows.row().set(SCHEMA.text("note"), i == 0 ? firstNote : "n").set(SCHEMA.bool("buy"), i % 2 == 0);
            }
            rows.endRow();
        }
        rows.add(new Reject("in", 1, "key", "why", "text"));
        rows.notePosition();
        return rows;
    }

    /** An entry of version 1, with one row. */
    private static byte[] wholeRow() {
        RowLayout layout = new RowLayout(SCHEMA);
        try (Payload payload = Payload.of(new byte[Entry.HEADER_BYTES + layout.paddedBytes()])) {
            long row = payload.entry().rows();
            Entry.putHeader(row - Entry.HEADER_BYTES, EntryType.ROWS, 0, 0, 0, 1, 0);
            new RowCodec(layout).store(rows(1, "n".repeat(70)).row().batch(), 0, row);
            return Arrays.copyOf(payload.bytes(), Entry.HEADER_BYTES + layout.rowBytes());
        }
    }

    private static byte[] bytes(PendingEntry draft) {
        try (Payload payload = Payload.of(draft, new SymbolTable())) {
            return payload.bytes();
        }
    }
}
