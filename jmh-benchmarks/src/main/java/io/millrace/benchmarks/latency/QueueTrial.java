package io.millrace.benchmarks.latency;

import java.nio.file.Path;
import java.util.List;
import net.openhft.chronicle.queue.ChronicleQueue;

/** What the two processes of one measurement of {@link QueueLatency} share. */
record QueueTrial(List<Lap> laps, Path folder) {
    static {
        // Chronicle otherwise reports its use over the network, and prints a banner.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
    }

    static QueueTrial of(String[] arguments) {
        return new QueueTrial(
                Lap.plan(Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3])),
                Path.of(arguments[4]));
    }

    Path queue() {
        return folder.resolve("queue");
    }

    /** With Chronicle's default settings. */
    ChronicleQueue openQueue() {
        return ChronicleQueue.singleBuilder(queue()).build();
    }

    /** The file that the tailer makes once it is polling. */
    Path readyMark() {
        return folder.resolve("ready");
    }
}
