package io.millrace.internal.dispatch;

import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import io.millrace.internal.operator.Slicer;
import io.millrace.internal.stage.CollectorStage;
import io.millrace.internal.stage.OutputMerger;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;

/** Follows the workers through the ring, and feeds their merged results to its stage. Only its own thread steps it. */
final class Collector extends Agent {

    private final OutputMerger merge;
    private final CollectorStage stage;
    private final Slicer slicer;
    private final Sequence passed;
    private final Runnable afterProgress;

    private boolean begun;

    /**
     * @param passed where it notes the last ring position that it, and so every worker, has finished with
     * @param afterProgress wakes whoever waits for that position, or for room in a worker's queue
     */
    Collector(RingBuffer<RingEvent> ring, Stages stages, Sequence passed, Runnable afterProgress) {
        super(ring);
        this.merge = stages.merge();
        this.stage = stages.collector();
        slicer = stages.contexts().get(0).slicer();
        this.passed = passed;
        this.afterProgress = afterProgress;
    }

    @Override
    boolean step() {
        if (!begun) {
            if (ring.getCursor() < next) {
                stage.flush();
                return slicer.whileIdle();
            }
            sequence = ring.get(next).sequence();
            ring.get(next).parameters().enter();
            stage.begin(ring.get(next));
            begun = true;
        }
        OutputMerger.Progress progress = merge.step();
        if (progress == OutputMerger.Progress.NONE) {
            return false;
        }
        if (progress == OutputMerger.Progress.EVENT_ENDED) {
            RingEvent event = ring.get(next);
            stage.end(event);
            done = event.signal() == Signal.STOP;
            begun = false;
            passed.set(next++);
        }
        afterProgress.run();
        if (!begun) {
            slicer.afterEvent();
        }
        return true;
    }
}
