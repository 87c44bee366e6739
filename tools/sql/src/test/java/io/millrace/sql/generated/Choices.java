package io.millrace.sql.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The random choices behind one query, kept as a tree with a node for each part of the query.
 *
 * <p>A changed tree can be read again, and any tree gives a valid query. A missing choice reads as 0, which the generators
 * make the simplest one. So a query is shrunk by pruning its tree, with no knowledge of SQL.
 */
final class Choices {
    /** The choices of one part, and the parts within it. */
    record Node(String label, List<Integer> values, List<Node> parts) {
        Node(String label) {
            this(label, new ArrayList<>(), new ArrayList<>());
        }

        /** Trees that are a little simpler than this one, the boldest first. */
        Stream<Node> simpler() {
            Stream<Node> hoisted = descendants().filter(part -> part.label.equals(label));
            Stream<Node> lowered = IntStream.range(0, values.size())
                    .filter(i -> values.get(i) > 0)
                    .mapToObj(i -> new Node(label, with(values, i, 0), parts));
            Stream<Node> pruned = IntStream.range(0, parts.size())
                    .boxed()
                    .flatMap(i -> parts.get(i).simpler().map(part -> new Node(label, values, with(parts, i, part))));
            return Stream.of(Stream.of(new Node(label)), hoisted, lowered, pruned)
                    .flatMap(Function.identity());
        }

        private Stream<Node> descendants() {
            return parts.stream().flatMap(part -> Stream.concat(Stream.of(part), part.descendants()));
        }

        private static <T> List<T> with(List<T> list, int index, T element) {
            List<T> changed = new ArrayList<>(list);
            changed.set(index, element);
            return changed;
        }
    }

    private final IntUnaryOperator whereMissing;
    private Node given;
    private Node made = new Node("");

    private Choices(Node given, IntUnaryOperator whereMissing) {
        this.given = given;
        this.whereMissing = whereMissing;
    }

    static Choices of(SplittableRandom random) {
        return new Choices(new Node(""), random::nextInt);
    }

    static Choices from(Node tree) {
        return new Choices(tree, bound -> 0);
    }

    /** The choices so far. */
    Node tree() {
        return made;
    }

    int below(int bound) {
        int index = made.values().size();
        int value = index < given.values().size() ? given.values().get(index) % bound : whereMissing.applyAsInt(bound);
        made.values().add(value);
        return value;
    }

    boolean oneIn(int times) {
        return below(times) == times - 1;
    }

    <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    String of(String... options) {
        return of(List.of(options));
    }

    /** Makes a part. Parts with the same label may take each other's place. */
    <T> T part(String label, Supplier<T> maker) {
        Node outerGiven = given;
        Node outerMade = made;
        long earlier =
                made.parts().stream().filter(part -> part.label().equals(label)).count();
        given = given.parts().stream()
                .filter(part -> part.label().equals(label))
                .skip(earlier)
                .findFirst()
                .orElse(new Node(label));
        made = new Node(label);
        outerMade.parts().add(made);
        T part = maker.get();
        given = outerGiven;
        made = outerMade;
        return part;
    }

    /** Makes from none to so many parts, each of which can be left out without a change to the others. */
    <T> List<T> upTo(int most, String label, Supplier<T> maker) {
        List<T> parts = new ArrayList<>();
        for (int i = 0; i < most; i++) {
            part(label, () -> oneIn(2) && parts.add(maker.get()));
        }
        return parts;
    }
}
