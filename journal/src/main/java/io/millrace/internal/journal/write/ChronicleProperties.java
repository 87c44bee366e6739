package io.millrace.internal.journal.write;

/** Sets the system properties that Chronicle reads once, when its first class loads. This class must not refer to Chronicle. */
public final class ChronicleProperties {
    private ChronicleProperties() {}

    public static void set() {
        // Chronicle otherwise reports its use over the network.
        System.setProperty("chronicle.analytics.disable", "true");

        // A program that uses Chronicle for its own ends may want these, so its own choice stands.
        System.getProperties().putIfAbsent("chronicle.announcer.disable", "true");
        System.getProperties().putIfAbsent("chronicle.disk.monitor.disable", "true");
        System.getProperties().putIfAbsent("disable.perf.info", "true");
    }
}
