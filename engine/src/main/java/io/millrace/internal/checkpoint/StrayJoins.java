package io.millrace.internal.checkpoint;

import io.millrace.internal.legacy.Version1Job;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a version 1 checkpoint without the joins that its SQL planner added by mistake. Under a live {@code GROUP BY}, that planned a join with a
 * {@code WHERE} twice, and only the copy's late rows were read. The copies' state is dropped, and a query's later joins move up to their numbers.
 */
public final class StrayJoins {
    /** A query's joins are {@code q-join}, {@code q-join-2} and so on. */
    private static final Pattern JOIN = Pattern.compile("operator '(.+-join)(-\\d+)?'");

    private static final Pattern OPERATOR = Pattern.compile("operator '([^']+)'");
    private static final Pattern LATE_INPUT = Pattern.compile(" and late(?:_right)? rows of operator '([^']+)'");

    private final Manifest stored;
    private final Map<String, String> sentences = new LinkedHashMap<>();
    private final Set<String> dropped = new HashSet<>();

    /** Today's name of each join that is kept, by its stored one. */
    private final Map<String, String> names = new HashMap<>();

    /** Finds those that a checkpoint has beyond a plan's joins. */
    public StrayJoins(Plan plan, Manifest stored) {
        this.stored = stored;
        stored.job()
                .parts()
                .forEach((name, part) ->
                        Version1Job.sentenceOf(part).ifPresent(sentence -> sentences.put(name, sentence)));
        Map<String, List<String>> running = joinsByQuery(plan.nodes().stream().map(Node::toString));
        joinsByQuery(sentences.keySet().stream()).forEach((query, joins) -> {
            List<String> kept = withResults(joins);
            List<String> now = running.getOrDefault(query, List.of());
            if (kept.size() < joins.size() && kept.size() == now.size()) {
                joins.stream().filter(join -> !kept.contains(join)).forEach(dropped::add);
                IntStream.range(0, kept.size()).forEach(i -> names.put(kept.get(i), now.get(i)));
            }
        });
    }

    private static Map<String, List<String>> joinsByQuery(Stream<String> parts) {
        Map<String, List<String>> joins = new HashMap<>();
        parts.map(JOIN::matcher)
                .filter(Matcher::matches)
                .forEach(join -> joins.computeIfAbsent(join.group(1), query -> new ArrayList<>())
                        .add(join.group(1) + Objects.requireNonNullElse(join.group(2), "")));
        return joins;
    }

    /** The joins whose results some part reads. It goes backwards, since one stray join may read another. */
    private List<String> withResults(List<String> joins) {
        List<String> kept = new ArrayList<>(joins);
        Map<String, String> readers = new HashMap<>(sentences);
        for (int i = joins.size() - 1; i >= 0; i--) {
            String part = quote(joins.get(i));
            if (readers.values().stream()
                    .noneMatch(sentence ->
                            LATE_INPUT.matcher(sentence).replaceAll("").contains(part))) {
                kept.remove(i);
                readers.remove(part);
            }
        }
        return kept;
    }

    private static String quote(String operator) {
        return "operator '" + operator + "'";
    }

    /** The stored job, as it would have been without them. */
    public JobIdentity job() {
        Map<String, Identity> parts = new LinkedHashMap<>();
        withoutStrays(stored.job().parts())
                .forEach((name, part) -> parts.put(
                        name,
                        Version1Job.sentenceOf(part)
                                .map(sentence -> Version1Job.part(name, reworded(sentence)))
                                .orElse(part)));
        return new JobIdentity(parts);
    }

    private String reworded(String sentence) {
        String shorter = LATE_INPUT.matcher(sentence).replaceAll(input -> dropped.contains(input.group(1)) ? "" : "$0");
        return OPERATOR.matcher(shorter)
                .replaceAll(
                        input -> Matcher.quoteReplacement(quote(names.getOrDefault(input.group(1), input.group(1)))));
    }

    /** The stored scalars, without what the union of late rows knew of them. */
    Map<String, List<Long>> scalars() {
        Map<String, List<Long>> scalars = new HashMap<>(stored.scalars());
        sentences.forEach((part, sentence) -> {
            if (sentence.startsWith("union of ")) {
                scalars.computeIfPresent(
                        part,
                        (name, saved) -> ofUnion(
                                saved,
                                sentence.substring(0, sentence.indexOf(", giving ("))
                                        .split(" and ", -1)));
            }
        });
        return withoutStrays(scalars);
    }

    /** A union saves its own watermark, that of each input, and then the indexes of the idle inputs. */
    private List<Long> ofUnion(List<Long> saved, String[] inputs) {
        List<Integer> kept = IntStream.range(0, inputs.length)
                .filter(i -> dropped.stream().noneMatch(join -> inputs[i].contains(quote(join))))
                .boxed()
                .toList();
        if (kept.size() == inputs.length) {
            return saved;
        }
        List<Long> left = new ArrayList<>(saved.subList(0, 1));
        kept.forEach(i -> left.add(saved.get(1 + i)));
        saved.stream()
                .skip(1L + inputs.length)
                .mapToLong(idle -> kept.indexOf(idle.intValue()))
                .filter(i -> i >= 0)
                .forEach(left::add);
        return left;
    }

    /** Stored parts, scalars or counts, under today's names. */
    <T> Map<String, T> withoutStrays(Map<String, T> byName) {
        Map<String, T> kept = new LinkedHashMap<>();
        byName.forEach((name, value) -> {
            if (!isDropped(name)) {
                kept.put(renamed(name, names), value);
            }
        });
        return kept;
    }

    /** Whether a stored part, table or count is of one. */
    boolean isDropped(String name) {
        return dropped.stream().anyMatch(join -> isOf(name, join));
    }

    /** What the checkpoint calls one of today's tables. */
    public String storedName(String table) {
        return renamed(
                table, names.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey)));
    }

    private static String renamed(String name, Map<String, String> joins) {
        for (Map.Entry<String, String> join : joins.entrySet()) {
            if (isOf(name, join.getKey())) {
                int start = name.lastIndexOf(join.getKey());
                return name.substring(0, start)
                        + join.getValue()
                        + name.substring(start + join.getKey().length());
            }
        }
        return name;
    }

    private static boolean isOf(String name, String join) {
        return name.endsWith(quote(join)) || name.endsWith(" of " + join);
    }
}
