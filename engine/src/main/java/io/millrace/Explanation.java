package io.millrace;

import java.util.List;
import java.util.Optional;

/**
 * A pipeline's plan, from {@link Pipeline#explain}, to show or to draw. It is immutable. Its {@code toString} gives every step's
 * {@linkplain #describe description}.
 */
public sealed interface Explanation permits ExplainedPlan {
    /** The sources, operators and sinks, each after its inputs. */
    List<Step> steps();

    /**
     * Describes one step for people, in a paragraph that ends with a line break. Its wording may change.
     *
     * @param place the step's index in {@link #steps}
     */
    String describe(int place);

    /** One source, operator or sink. */
    sealed interface Step permits ExplainedPlan.ExplainedStep {
        /** Its name, which is unique among the sources, among the sinks, and among the rest. */
        String name();

        /**
         * {@code source}, {@code filter}, {@code map}, {@code union}, {@code window}, {@code top}, {@code sort}, {@code join},
         * {@code rolling}, {@code deduplicate}, {@code pattern}, {@code process}, {@code side} or {@code sink}. Later versions
         * may add to these.
         */
        String kind();

        /** What it does, in words. */
        String does();

        /** The places in {@link Explanation#steps} of those that it reads, from 0, with the left of a join first. */
        List<Integer> inputs();

        /** The columns that it keeps state by, if any. */
        List<String> key();

        /** What it keeps from one row to the next, if anything. */
        Optional<State> state();

        /** The thread that runs it. */
        RunsOn runsOn();
    }

    /** What a step keeps, in words. */
    sealed interface State permits ExplainedPlan.KeptState {
        /** What the state is. */
        String what();

        /** How long it is kept. */
        String howLong();
    }

    /** Where a step runs. That follows from the plan alone. With no workers, the writer's thread does it all. */
    enum RunsOn {
        /** Each worker runs it on every row. */
        EVERY_WORKER("every worker"),

        /** A row's key decides the worker. */
        KEY_OWNER("the worker that owns the key"),

        /** One thread runs it on all rows, in their fixed order. */
        COLLECTOR("the collector");

        private final String words;

        RunsOn(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }
}
