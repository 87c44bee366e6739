package io.millrace.connectors.internal.chronicle.write;

import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.journal.Disk;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * How results go to a queue.
 *
 * @param appends whether to write on after whatever the queue holds, where that would otherwise be refused
 * @param clock milliseconds since the epoch, by which files roll
 */
public record QueueOptions(
        QueueAddress address, boolean appends, Consumer<Diagnostic> diagnostics, Disk disk, LongSupplier clock) {
    /** The option of an address that stands for {@link #appends}. */
    public static final String APPEND = "append";

    public QueueOptions(QueueAddress address, boolean appends, Consumer<Diagnostic> diagnostics) {
        this(address, appends, diagnostics, Disk.REAL, System::currentTimeMillis);
    }
}
