package io.millrace.internal.state.rocksdb;

import java.nio.file.Path;

/** RocksDB cannot be loaded, read or written. The message says why, and what to do. */
public final class TierException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TierException(String message) {
        super(message);
    }

    TierException(String message, Throwable cause) {
        super(message, cause);
    }

    static TierException in(Path directory, Exception cause) {
        return new TierException(
                "RocksDB cannot keep state in " + directory + ": " + cause
                        + ". Free some space or mend the disk, then run again.",
                cause);
    }
}
