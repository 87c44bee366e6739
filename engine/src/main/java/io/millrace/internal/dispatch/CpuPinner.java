package io.millrace.internal.dispatch;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.MillraceException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import net.openhft.affinity.Affinity;
import net.openhft.affinity.impl.NullAffinity;

/** Chooses the CPU of each of an engine's threads, and pins them. */
public final class CpuPinner implements AutoCloseable {

    private static final AtomicBoolean TOLD_UNSUPPORTED = new AtomicBoolean();

    private final CpuClaims claims = new CpuClaims();
    private final List<Integer> cpus;
    private final boolean chosenByUser;
    private final Consumer<Diagnostic> warnings;

    CpuPinner(DispatchSettings settings) {
        List<Integer> given = settings.cpus();
        warnings = settings.warnings();
        chosenByUser = given != null;
        if (given != null && given.isEmpty()) {
            cpus = List.of();
        } else if (!isSupported()) {
            if (!TOLD_UNSUPPORTED.getAndSet(true)) {
                warn("Threads cannot be pinned on this system, so they run wherever it puts them.");
            }
            cpus = List.of();
        } else if (given != null) {
            // They are used in any case. The claims keep other engines from choosing them.
            given.stream().limit(settings.threads()).forEach(claims::claim);
            cpus = given;
        } else {
            cpus = takeSpare(settings.threads());
        }
    }

    public static boolean isSupported() {
        String system = System.getProperty("os.name", "");
        return (system.startsWith("Linux") || system.startsWith("Windows"))
                && !(Affinity.getAffinityImpl() instanceof NullAffinity);
    }

    /** Takes the highest CPUs of the process's mask that no other engine has, if that leaves one for everything else. */
    private List<Integer> takeSpare(int threads) {
        BitSet mask = Affinity.getAffinity();
        // Under a quota, the mask's CPUs are shared with other containers, whose claims cannot be seen.
        if (mask.cardinality() <= threads || Runtime.getRuntime().availableProcessors() < mask.cardinality()) {
            return List.of();
        }
        Deque<Integer> spare = new ArrayDeque<>();
        for (int cpu = mask.length() - 1; cpu >= 0 && spare.size() <= threads; cpu = mask.previousSetBit(cpu - 1)) {
            if (claims.claim(cpu)) {
                spare.addFirst(cpu);
            }
        }
        if (spare.size() <= threads) {
            claims.close();
            return List.of();
        }
        claims.release(spare.removeFirst());
        return List.copyOf(spare);
    }

    /** Whether the threads, and a writer beside them, need not share a core. */
    boolean everyThreadHasACore(int threads) {
        return Set.copyOf(cpus).size() >= threads || Runtime.getRuntime().availableProcessors() > threads;
    }

    /** Pins the calling thread, if there is a CPU for the thread of this number. */
    void pin(int thread) {
        if (thread >= cpus.size()) {
            return;
        }
        BitSet mask = new BitSet();
        mask.set(cpus.get(thread));
        String trouble;
        try {
            Affinity.setAffinity(mask);
            if (Affinity.getAffinity().equals(mask)) {
                return;
            }
            trouble = "the system left it on " + Affinity.getAffinity();
        } catch (RuntimeException e) {
            trouble = "this process may use " + Affinity.getAffinity();
        }
        String message = "A thread could not be pinned to CPU " + cpus.get(thread) + ": " + trouble + ".";
        if (chosenByUser) {
            throw new MillraceException(message + " Choose other CPUs.");
        }
        warn(message);
    }

    private void warn(String message) {
        warnings.accept(Diagnostic.ofRun(Diagnostic.Kind.SLOW_THREADS, "{}", message));
    }

    @Override
    public void close() {
        claims.close();
    }
}
