package io.millrace.internal.operator.sink;

import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import io.millrace.row.Row;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Numbers a sink's results, and skips those that the sink already holds from before a restart. */
public final class SinkOperator<T> {
    private final Node node;
    private final Sink<T> sink;
    private final Counter results;

    /** Made once, so that a flush allocates nothing. */
    private final Call flush;
    /** Rises as a call of the sink begins and as it returns, so it is odd during one. */
    private final AtomicLong callMarks = new AtomicLong();

    /** The sink, or a {@link Backlog} in its place. */
    private Sink<? super T> target;

    private @Nullable Runnable handOver;
    private long held;
    private boolean open;
    private boolean muted;
    private boolean unflushed;

    private interface Call {
        void run() throws IOException;
    }

    public SinkOperator(Stage stage, Node node, Sink<T> sink) {
        this.node = node;
        this.sink = sink;
        this.target = sink;
        this.flush = () -> target.flush();
        this.results = stage.counter(node, Counter.Measure.RESULTS);
    }

    /** Returns how many of the next {@code count} results are to be skipped, which are the first of them. Unless muted, it counts those. */
    int skip(int count) {
        if (muted) {
            return count;
        }
        int skipped = (int) Math.max(0, Math.min(count, held - results.get()));
        results.add(skipped);
        return skipped;
    }

    /** Gives the sink a value that holds this many results, none of which is to be {@linkplain #skip skipped}. */
    void give(T value, int count) {
        markCall();
        try {
            target.accept(value);
        } catch (Throwable e) {
            throw OperatorFailure.in(node, e);
        } finally {
            markCall();
        }
        unflushed = true;
        results.add(count);
    }

    /** As {@link #give} for each of a range of listed positions, with the counting done once. */
    static void giveEach(SinkOperator<Row> operator, BatchRow view, int[] positions, int from, int to) {
        Sink<? super Row> sink = operator.target;
        int next = from;
        operator.markCall();
        try {
            for (; next < to; next++) {
                sink.accept(view.moveTo(positions[next]));
            }
        } catch (Throwable e) {
            throw OperatorFailure.in(operator.node, e);
        } finally {
            operator.markCall();
            operator.unflushed |= next > from;
            operator.results.add(next - from);
        }
    }

    public Sink<T> sink() {
        return sink;
    }

    public String name() {
        return node.name();
    }

    Node node() {
        return node;
    }

    /** Sends results, flushes and the end to a stand-in, and leaves the sink alone. */
    void divertTo(Sink<? super T> standIn, Runnable whenRecovered) {
        handOver = whenRecovered;
        target = standIn;
    }

    void endDiversion() {
        handOver = null;
        target = sink;
    }

    /** Uncounts results that are to be given again, and returns whether the count is then that among a checkpoint's. */
    boolean takeBack(long count, Map<String, Long> checkpointed) {
        results.add(-count);
        return results.get() == checkpointed.getOrDefault(results.key(), 0L);
    }

    /** Takes over a sink that an upgrade has opened, and that said it held this many results. {@link #open} then does nothing. */
    public void adopt(long heldResults) {
        held = heldResults;
        open = true;
    }

    /** Called after the count of results has been restored. */
    public void open(byte[] position, boolean mayRetract) {
        if (open) {
            return;
        }
        call(() -> {
            held = sink.open(new SinkPosition(results.get(), position, mayRetract));
            open = true;
            if (held < results.get()) {
                throw new MillraceException("it holds " + held + " results, but had " + results.get()
                        + " at the checkpoint. Restore what it has lost, or replay the journal into a new one.");
            }
        });
    }

    /** While muted, as before the start of a replay's range, results are neither given nor counted. */
    public void mute(boolean muted) {
        this.muted = muted;
    }

    public void accept(T result) {
        if (skip(1) == 0) {
            give(result, 1);
        }
    }

    public void flush() {
        if (unflushed) {
            unflushed = false;
            call(flush);
        }
    }

    public void recovered() {
        if (handOver != null) {
            handOver.run();
        }
        call(() -> {
            if (held > results.get()) {
                throw new MillraceException("it holds " + held + " results, but the journal gives only " + results.get()
                        + ". Remove the results beyond those, and use sync durability so that none can get ahead again. If they are of a"
                        + " provisional end, leave them out of its count, as Sink.beginProvisional says.");
            }
            sink.recovered();
        });
    }

    public void beginProvisional() {
        call(sink::beginProvisional);
    }

    public void endOfResults() {
        call(target::endOfResults);
    }

    public byte[] checkpoint() {
        markCall();
        try {
            return sink.checkpoint().clone();
        } catch (Throwable e) {
            throw OperatorFailure.in(node, e);
        } finally {
            markCall();
        }
    }

    /** The one method that the checkpoint thread calls. */
    public void force() {
        try {
            sink.force();
        } catch (Throwable e) {
            throw OperatorFailure.in(node, e);
        }
    }

    public void close() {
        if (open) {
            open = false;
            call(sink::close);
        }
    }

    private void call(Call call) {
        markCall();
        try {
            call.run();
        } catch (Throwable e) {
            throw OperatorFailure.in(node, e);
        } finally {
            markCall();
        }
    }

    private void markCall() {
        callMarks.setOpaque(callMarks.getPlain() + 1);
    }

    /** A number for the call of the sink that is in progress, other than {@link #force}, or 0 if none is. Any thread may ask. */
    public long callInProgress() {
        long marks = callMarks.getOpaque();
        return marks % 2 == 1 ? marks : 0;
    }
}
