package io.millrace.differential;

import io.millrace.Flow;
import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.Pipeline;
import io.millrace.Ttl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A random job while it is being built: its pipeline, its description, and the choices that all steps share. */
final class JobDraft {
    private final Dice dice;
    private final InputShape shape;
    private final Transcript transcript;
    private final Pipeline pipeline = Pipeline.create();
    private final List<String> description = new ArrayList<>();
    private int names;

    /** A random setting, with its words for the description. */
    record Described<T>(T value, String words) {}

    JobDraft(Dice dice, InputShape shape, Transcript transcript) {
        this.dice = dice;
        this.shape = shape;
        this.transcript = transcript;
        describe(shape.toString());
    }

    Dice dice() {
        return dice;
    }

    InputShape shape() {
        return shape;
    }

    Pipeline pipeline() {
        return pipeline;
    }

    List<String> description() {
        return List.copyOf(description);
    }

    void describe(String line) {
        description.add(line);
    }

    String newName(String prefix) {
        return prefix + ++names;
    }

    /** Describes a step, and returns the name of its flow. */
    String step(Branch input, String words) {
        String name = newName("f");
        describe(name + " = " + input.name() + " " + words);
        return name;
    }

    /** Adds a step that leaves the number and times of rows much as they were. */
    Branch derive(Branch input, String words, Flow flow, List<String> key) {
        return new Branch(step(input, words), flow, input.rows(), key, input.bunched(), input.rankable());
    }

    void sink(String flowName, Flow flow) {
        String name = newName("out");
        describe(name + " <- " + flowName + " " + flow.schema());
        transcript.addSink(name, flow);
    }

    /** Often sends a side output of an operator to a sink of its own. */
    void maybeSinkSide(Branch results, String side) {
        if (dice.percent(50)) {
            sink(results.name() + "." + side, ((KeyedResults) results.flow()).side(side));
        }
    }

    /** A span of 1 to so many steps. Most are whole steps, so that rows fall on their bounds. */
    Duration span(long mostSteps) {
        return shape.steps(dice.magnitude(mostSteps)).plusNanos(dice.percent(15) ? dice.between(1, 3) : 0);
    }

    /** Keys a branch, with the given chance of a time to live. */
    Described<KeyedFlow> keyBy(Branch input, List<String> key, int ttlPercent) {
        KeyedFlow keyed = input.keyBy(key);
        if (!dice.percent(ttlPercent)) {
            return new Described<>(keyed, "keyBy" + key);
        }
        Duration life = span(shape.rows() / 2);
        return dice.percent(60)
                ? new Described<>(keyed.ttl(Ttl.ofEventTime(life)), "keyBy" + key + " event ttl " + life)
                : new Described<>(keyed.ttl(Ttl.ofProcessingTime(life)), "keyBy" + key + " clock ttl " + life);
    }
}
