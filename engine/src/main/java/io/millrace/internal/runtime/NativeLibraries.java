package io.millrace.internal.runtime;

import io.millrace.internal.dispatch.CpuPinner;
import io.millrace.internal.system.Kernel;
import java.lang.management.ManagementFactory;

/** The libraries that take the first engine of a process a while to load. */
public final class NativeLibraries {
    private NativeLibraries() {}

    public static synchronized void load() {
        Kernel.prepare();
        CpuPinner.isSupported();
        ManagementFactory.getOperatingSystemMXBean();
    }

    /** Waits for a {@link #load} on another thread. Their classes initialise each other, so two threads could deadlock. */
    public static synchronized void awaitLoading() {}
}
