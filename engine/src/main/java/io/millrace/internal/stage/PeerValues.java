package io.millrace.internal.stage;

import com.lmax.disruptor.Sequence;
import io.millrace.internal.operator.PeerChannel;
import io.millrace.internal.plan.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds the numbers that the workers of an engine exchange through each {@link PeerChannel}. */
public final class PeerValues {
    private final List<? extends Waiter> waiters;
    private final int ringEntries;

    /** For each node: by worker, and then by topic. It is filled before the workers' threads start. */
    private final Map<Node, Sequence[]> numbers = new HashMap<>();

    /** {@code waiters} has each worker's way of waiting. */
    public PeerValues(List<? extends Waiter> waiters, int ringEntries) {
        this.waiters = waiters;
        this.ringEntries = ringEntries;
    }

    /** One worker's view of what is announced for a node. */
    PeerChannel peersOf(Node node, int self) {
        Sequence[] all = numbers.computeIfAbsent(
                node,
                absent -> Stream.generate(() -> new Sequence(0))
                        .limit((long) waiters.size() * PeerChannel.TOPICS)
                        .toArray(Sequence[]::new));
        Waiter waiter = waiters.get(self);
        return new PeerChannel() {
            @Override
            public int mostLeadEntries() {
                return ringEntries;
            }

            @Override
            public void announce(int topic, long number) {
                all[self * TOPICS + topic].set(number);
                for (int worker = 0; worker < waiters.size(); worker++) {
                    if (worker != self) {
                        waiters.get(worker).wake();
                    }
                }
            }

            @Override
            public long await(int worker, int topic, long least) {
                Sequence number = all[worker * TOPICS + topic];
                if (number.get() < least) {
                    waiter.reset();
                    while (number.get() < least) {
                        waiter.pause();
                    }
                }
                return number.get();
            }
        };
    }
}
