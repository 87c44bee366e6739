package io.millrace.jobs;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.monitoring.HttpAddress;
import io.millrace.monitoring.JobMonitor;
import io.millrace.monitoring.StatusServer;
import java.io.File;
import java.net.BindException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run shares with the threads that watch and stop it: its host, its status page, and how far it has come. */
final class RunContext {
    private static final long PORT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final JobHost host;
    private final SettingNames names;
    private final JobMonitor monitor;
    private final Set<Message> saidOnce = ConcurrentHashMap.newKeySet();
    private volatile @Nullable StatusServer server;
    private volatile Supplier<JobProgress> progress = () -> new JobProgress(JobProgress.Phase.WAITING, 0, 0, 0);
    private volatile boolean mayWaitForReader = true;
    private @Nullable Runnable stopReading;
    private @Nullable Thread waiting;
    private boolean isStopRequested;
    private boolean isAbandoned;
    private boolean allowsBusyPort;
    private boolean hasEnded;

    /** Where the page is to be served once the active run has left that port. */
    private volatile @Nullable HttpAddress awaitedAddress;

    RunContext(JobHost host, JobDefinition job, @Nullable Path file) {
        this.host = host;
        names = host.names(file == null ? SettingNames.METHODS : JobSpec.KEYS);
        monitor = new JobMonitor(file == null ? titleOf(job) : String.valueOf(file.getFileName()), job.zone(), names);
    }

    /** A job much as a command line would give it, with no more of an input than its name. */
    private String titleOf(JobDefinition job) {
        Stream<String> inputs = job.sources().values().stream()
                .flatMap(source -> source.inputs().stream())
                .map(input ->
                        input.contains("://") ? input : input.substring(input.lastIndexOf(File.separatorChar) + 1));
        Stream<String> settings = job.query() instanceof Query.Windowed
                ? SpecWriter.of(job.query()).byKey().entrySet().stream()
                        .map(setting -> names.spell(
                                new Setting(setting.getKey()),
                                setting.getValue().get(0)))
                : Stream.empty();
        return Stream.of(Stream.of(SpecWriter.command(job.query())), inputs, settings)
                .flatMap(words -> words)
                .collect(Collectors.joining(" "));
    }

    JobHost.StandardStreams streams() {
        return host.streams();
    }

    SettingNames names() {
        return names;
    }

    JobMonitor monitor() {
        return monitor;
    }

    void report(Diagnostic diagnostic) {
        monitor.accept(diagnostic);
        // A wait is a state, which the page and the job's progress show, and no event.
        if (diagnostic.kind() != Diagnostic.Kind.AWAITING_INPUT) {
            host.report(diagnostic);
        }
    }

    /** For what a run that starts over would say again. */
    void reportOnce(Diagnostic diagnostic) {
        boolean recurs =
                diagnostic.kind() == Diagnostic.Kind.NOTE || diagnostic.kind() == Diagnostic.Kind.DOUBTFUL_SETTING;
        if (!recurs || saidOnce.add(diagnostic.message())) {
            report(diagnostic);
        }
    }

    void note(String template, @Nullable Object... arguments) {
        report(Diagnostic.of(Diagnostic.Kind.NOTE, "", Message.of(template, arguments)));
    }

    /** Lets a standby start though its page's port is in use, as it is if the active run has the same settings. */
    void allowBusyPort() {
        allowsBusyPort = true;
    }

    void serve(@Nullable HttpAddress address) {
        if (address != null && !tryToServe(address)) {
            awaitedAddress = address;
            note(
                    "Cannot listen on {} now, so the status page waits for the takeover. For one meanwhile, give the standby its own {}.",
                    address,
                    HttpAddress.SETTING);
        }
    }

    /** Returns false if the port is busy, and may be. */
    private synchronized boolean tryToServe(HttpAddress address) {
        if (hasEnded) {
            return true;
        }
        try {
            server = StatusServer.start(monitor, address);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        } catch (MillraceException e) {
            if (allowsBusyPort && e.getCause() instanceof BindException) {
                return false;
            }
            throw e;
        }
        HttpAddress bound = statusPage().orElseThrow();
        host.report(Diagnostic.ofRun(Diagnostic.Kind.NOTE, "The status page is at {}", bound.url()));
        bound.warning().ifPresent(this::report);
        return true;
    }

    /** Keeps trying a port that was busy, on a thread of its own: a run that stops frees its directory before its port. */
    void serveOnceFree() {
        HttpAddress address = awaitedAddress;
        if (address != null) {
            Thread thread = new Thread(
                    () -> {
                        do {
                            LockSupport.parkNanos(PORT_NANOS);
                        } while (!tryToServe(address));
                    },
                    "millrace-port");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Whether there is a status page, or will be. */
    boolean hasStatusPage() {
        return server != null || awaitedAddress != null;
    }

    Optional<HttpAddress> statusPage() {
        return Optional.ofNullable(server).map(StatusServer::address);
    }

    /** Shows the run's end on the page, and closes that. Only the first call counts. */
    synchronized void end(JobOutcome.Ending ending, @Nullable Throwable failure) {
        hasEnded = true;
        StatusServer open = server;
        if (open != null) {
            server = null;
            if (failure != null && !isAbandoned) {
                monitor.failed(failure);
            } else if (ending == JobOutcome.Ending.FINISHED || ending == JobOutcome.Ending.FINISHED_EARLIER) {
                monitor.finished();
            } else {
                monitor.stopped();
            }
            open.close();
        }
    }

    JobProgress progress() {
        return progress.get();
    }

    void enter(JobProgress.Phase phase) {
        progress = () -> new JobProgress(phase, 0, 0, 0);
    }

    /** Takes a step that may wait for ever, as for a feed's first row. It must write to no journal, since a stop interrupts it. */
    <T> T stoppable(Supplier<T> step) {
        synchronized (this) {
            if (isAbandoned) {
                throw new CancellationException();
            }
            waiting = Thread.currentThread();
            stopReading = null;
        }
        try {
            return step.get();
        } finally {
            synchronized (this) {
                waiting = null;
                if (isAbandoned) {
                    // It would close the engine's files.
                    Thread.interrupted();
                }
            }
        }
    }

    /** Says that the run takes input from now on. */
    synchronized void reading(Runnable stop, Supplier<JobProgress> counts) {
        stopReading = stop;
        progress = counts;
        if (isStopRequested) {
            stop.run();
        }
    }

    /** Stops the reading, and returns true; or gives up a run that has yet to take input, and so has nothing to wind up. */
    synchronized boolean stop() {
        isStopRequested = true;
        if (stopReading != null) {
            stopReading.run();
            return true;
        }
        isAbandoned = true;
        if (waiting != null) {
            waiting.interrupt();
        }
        return false;
    }

    synchronized boolean isStopRequested() {
        return isStopRequested;
    }

    synchronized boolean isAbandoned() {
        return isAbandoned;
    }

    boolean mayWaitForReader() {
        return mayWaitForReader;
    }

    void noReaderCanHoldItUp() {
        mayWaitForReader = false;
    }
}
