package io.millrace.internal.operator;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Saves and restores state that belongs to no key, such as a watermark. It is the same on every worker, so the first one's is saved. */
public record ScalarState(Supplier<long[]> save, Consumer<long[]> restore) {
    public static ScalarState of(LongSupplier save, LongConsumer restore) {
        return new ScalarState(() -> new long[] {save.getAsLong()}, saved -> restore.accept(saved[0]));
    }
}
