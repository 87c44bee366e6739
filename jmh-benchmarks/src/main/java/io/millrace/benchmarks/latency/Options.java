package io.millrace.benchmarks.latency;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of {@link Latency}. */
record Options(List<Integer> rates, int seconds, int warmUpSeconds, int rounds, Path out, List<Contender> contenders) {
    static final String USAGE =
            "Usage: jmh-benchmarks/latency [--rates N,N...] [--seconds N] [--warm-up N] [--rounds N]"
                    + " [--out DIR] [CONTENDER...]\nContenders: "
                    + Stream.of(Contender.values()).map(Contender::id).collect(Collectors.joining(" "));

    private static final int MOST_RATE = 10_000_000;
    private static final int MOST_SECONDS = 600;
    private static final int MOST_ROUNDS = 100;

    /** Throws {@link IllegalArgumentException}, with a message for the user. */
    static Options parse(List<String> arguments, Path defaultOut) {
        List<Integer> rates = List.of(100_000);
        int seconds = 2;
        // The first checkpoint has the hot path compiled anew, which must be over before the timing begins.
        int warmUpSeconds = 3;
        int rounds = 3;
        Path out = defaultOut;
        Set<Contender> named = EnumSet.noneOf(Contender.class);
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--rates" ->
                    rates = Stream.of(value(argument, rest).split(",", -1))
                            .map(rate -> number(argument, rate, MOST_RATE))
                            .distinct()
                            .toList();
                case "--seconds" -> seconds = number(argument, value(argument, rest), MOST_SECONDS);
                case "--warm-up" -> warmUpSeconds = number(argument, value(argument, rest), MOST_SECONDS);
                case "--rounds" -> rounds = number(argument, value(argument, rest), MOST_ROUNDS);
                case "--out" -> out = Path.of(value(argument, rest));
                default -> named.add(contender(argument));
            }
        }
        List<Contender> contenders = named.isEmpty()
                ? Stream.of(Contender.values())
                        .filter(contender -> contender.family() != Contender.Family.SLEEPING)
                        .toList()
                : List.copyOf(named);
        return new Options(rates, seconds, warmUpSeconds, rounds, out.toAbsolutePath(), contenders);
    }

    private static String value(String option, Iterator<String> rest) {
        String value = rest.hasNext() ? rest.next() : "";
        if (value.isEmpty() || value.startsWith("--")) {
            throw new IllegalArgumentException(option + " needs a value.");
        }
        return value;
    }

    private static int number(String option, String text, int most) {
        int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (number < 1 || number > most) {
            throw new IllegalArgumentException(
                    option + " takes a whole number from 1 to " + most + ", not '" + text + "'.");
        }
        return number;
    }

    private static Contender contender(String id) {
        return Stream.of(Contender.values())
                .filter(contender -> contender.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no option or contender '" + id + "'."));
    }
}
