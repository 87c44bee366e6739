package io.millrace.internal.journal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A second process on a journal, which does what its first argument says. */
final class ChildJvm {
    private ChildJvm() {}

    /** Its stderr is merged into its stdout. */
    static Process start(String task, Path dir, long rollBytes, String... jvmOptions) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(System.getProperty("millrace.jvmFlags").split(" ")));
        command.addAll(List.of(jvmOptions));
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(ChildJvm.class.getName(), task, dir.toString(), Long.toString(rollBytes)));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        return builder.start();
    }

    public static void main(String[] args) {
        Path dir = Path.of(args[1]);
        long rollBytes = Long.parseLong(args[2]);
        switch (args[0]) {
            case "lock" -> lock(dir);
            case "lockAndRead" -> {
                lock(dir);
                System.out.println("read " + TestJournal.readAll(dir));
            }
            case "writeAndListThreads" -> writeAndListThreads(dir, rollBytes);
            case "writeUntilKilled" -> writeUntilKilled(dir, rollBytes);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void lock(Path dir) {
        try (DirectoryLock lock = DirectoryLock.acquire(dir)) {
            System.out.println("locked " + dir);
        } catch (JournalException e) {
            System.out.println(e.getMessage());
        }
    }

    private static void writeAndListThreads(Path dir, long rollBytes) {
        TestJournal.write(dir, rollBytes, 50);
        TestJournal.write(dir, rollBytes, 50);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon() || thread.getName().contains("disk")) {
                System.out.println("thread " + thread.getName());
            }
        }
        System.out.println("analytics off " + System.getProperty("chronicle.analytics.disable"));
    }

    /** Prints what it has journaled, and reopens often so that a kill can land there too. It ends if its parent does. */
    private static void writeUntilKilled(Path dir, long rollBytes) {
        while (!System.out.checkError()) {
            try (TestJournal journal = new TestJournal(dir, rollBytes)) {
                for (int i = 0; i < 5; i++) {
                    journal.append((int) (rollBytes / 200) + 1);
                    System.out.println(journal.writer.lastSequence());
                }
            }
        }
    }
}
