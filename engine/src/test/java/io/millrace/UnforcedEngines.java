package io.millrace;

import io.millrace.internal.runtime.WatchedDisk;

/** Spares the tests of other packages the time that forcing files takes. */
public final class UnforcedEngines {
    private UnforcedEngines() {}

    public static EngineBuilder of(EngineBuilder builder) {
        return builder.disk(WatchedDisk.UNFORCED);
    }
}
