package io.millrace.internal.operator;

import io.millrace.internal.state.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of one plan node in one stage: its memory, its slots and its watermark. It is filled while the stage is built, and
 * then any thread may read it.
 *
 * <p>It reads plain fields on the heap without a lock, so that the stage's thread does nothing for it. Each is one word, so
 * a reader gets a value that the field has had, and the latest once the engine has drained.
 */
public final class NodeGauge {
    final MemoryAccount account;
    final List<LongSupplier> slots = new ArrayList<>();

    @Nullable
    LongSupplier watermark;

    NodeGauge(MemoryAccount account) {
        this.account = account;
    }

    public long stateBytes() {
        return account.usedBytes();
    }

    public long slots() {
        // A part that corrects another may be read at a later moment.
        return Math.max(0, slots.stream().mapToLong(LongSupplier::getAsLong).sum());
    }

    public OptionalLong watermark() {
        return watermark == null ? OptionalLong.empty() : OptionalLong.of(watermark.getAsLong());
    }
}
