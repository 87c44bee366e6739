package io.millrace.monitoring;

import com.sun.net.httpserver.HttpServer;
import io.millrace.Engine;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.MillraceException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.ZoneOffset;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The read-only HTTP server of one job: the status page at {@code /}, Prometheus metrics at {@code /metrics}, a health check at {@code /health}
 * and a key's state at {@code /state}. It has no authentication or encryption, and changes no result.
 *
 * <pre>{@code
 * try (StatusServer page = StatusServer.start(engine, 8080)) {
 *     feed(engine);
 *     engine.finish();
 * }
 * }</pre>
 *
 * <p>Close it after the engine has ended, so that open pages show how it did. Start it on a thread that is not pinned to a processor, since its
 * own threads, which are daemons, inherit that. It sets the system properties {@code sun.net.httpserver.maxReqTime}, {@code maxRspTime} and
 * {@code nodelay} if they have no value, and these hold for every JDK HTTP server in the process.
 */
public final class StatusServer implements AutoCloseable {
    /** A client that stalls holds a thread until its time is up, so there is room for far more than are usually alive. */
    private static final int MAX_THREADS = 64;

    private static final String CLIENT_SECONDS = "10";
    private static final long IDLE_THREAD_SECONDS = 30;

    private final HttpServer server;
    private final String host;
    private final StateRoute state;
    private final OpenPages pages = new OpenPages();
    private final ExecutorService handlers = new ThreadPoolExecutor(
            0, MAX_THREADS, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), daemons("millrace-http"));
    private final ScheduledExecutorService sampler =
            Executors.newSingleThreadScheduledExecutor(daemons("millrace-sampler"));

    private StatusServer(HttpServer server, String host, InetSocketAddress address, JobMonitor job) {
        this.host = host;
        this.server = server;
        state = new StateRoute(job);
        server.createContext("/", new Routes(job, state, pages, address));
        server.setExecutor(handlers);
        server.start();
        var unused = sampler.scheduleWithFixedDelay(job::sample, 1, 1, TimeUnit.SECONDS);
    }

    /**
     * Serves an engine on a port of the loopback address. The page shows no results, since it cannot see the sinks: for those, use a {@link JobMonitor}.
     *
     * @param port the port, or 0 for any free one
     * @throws MillraceException if the port cannot be listened on
     */
    public static StatusServer start(Engine engine, int port) {
        JobMonitor job = new JobMonitor("Millrace", ZoneOffset.UTC, SettingNames.METHODS);
        job.running(engine);
        return start(job, HttpAddress.loopback(port));
    }

    /**
     * Serves a job, which need not have an engine yet. Show the user the {@linkplain HttpAddress#warning warning} of {@link #address}, if it has one.
     *
     * @throws IllegalArgumentException if the host is unknown
     * @throws MillraceException if the address cannot be listened on. Its cause is a {@link java.net.BindException} if the port is in use.
     */
    public static StatusServer start(JobMonitor job, HttpAddress address) {
        try {
            return listen(job, address.host(), address.resolve());
        } catch (IOException e) {
            Message problem = Message.of("{} cannot listen on {}: {}.", HttpAddress.SETTING, address, e);
            throw new MillraceException(problem.then(" Name another address, or port 0 for any free port."), e);
        }
    }

    static StatusServer listen(JobMonitor job, String host, InetSocketAddress address) throws IOException {
        // The JDK's server takes its settings in no other way.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", CLIENT_SECONDS);
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", CLIENT_SECONDS);
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        return new StatusServer(HttpServer.create(address, 0), host, address, job);
    }

    static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Where it listens, with the port that the system has picked if 0 was asked for. */
    public HttpAddress address() {
        return new HttpAddress(host, server.getAddress().getPort());
    }

    /** Sends the last state to each open page, which takes three seconds at most, and frees the port. It waits for no other client. */
    @Override
    public void close() {
        pages.close();
        sampler.shutdown();
        server.stop(0);
        handlers.shutdown();
        state.close();
    }
}
