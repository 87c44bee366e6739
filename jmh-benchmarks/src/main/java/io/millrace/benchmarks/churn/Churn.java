package io.millrace.benchmarks.churn;

import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sends ever-new keys through every kind of time window, and fails if memory grows or state is left. */
public final class Churn {
    private static final long DEFAULT_ROWS = 100_000_000;

    /** Text that never repeats fills the table of ids slowly, and its spare dictionary only after that. */
    private static final long WARM_UP_ROWS = 20_000_000;

    /** With fewer, a slow leak could hide in the growth that is allowed. */
    private static final long MIN_ROWS = 3_000_000;

    /** With more, keys would repeat. */
    private static final long MAX_ROWS = 10_000_000_000L;

    private static final String USAGE = "Usage: jmh-benchmarks/churn [ROWS]\nROWS is from " + MIN_ROWS + " to "
            + MAX_ROWS + "; the default is " + DEFAULT_ROWS + ".";
    private static final int POINTS = 10;
    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;

    private Churn() {}

    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        long rows = arguments.length == 0
                ? DEFAULT_ROWS
                : arguments[0].matches("\\d{1,11}") ? Long.parseLong(arguments[0]) : 0;
        if (arguments.length > 1 || rows < MIN_ROWS || rows > MAX_ROWS) {
            System.err.println(USAGE);
            System.exit(EXIT_USAGE);
        }
        List<String> faults = soak(rows);
        if (!faults.isEmpty()) {
            faults.forEach(System.err::println);
            System.exit(EXIT_FAILURE);
        }
        System.out.println("Memory stayed flat, and no state is left.");
    }

    private static List<String> soak(long rows) throws IOException {
        List<String> faults = new ArrayList<>();
        try (Scratch scratch = new Scratch(Scratch.tmpfs().orElse(Scratch.disk()));
                NewKeys keys = new NewKeys(scratch.path())) {
            System.out.println(Footprint.HEADING);
            List<Footprint> points = new ArrayList<>();
            for (int point = 1; point <= POINTS; point++) {
                keys.runUntil(WARM_UP_ROWS + rows * point / POINTS);
                Footprint footprint = Footprint.measure();
                System.out.println(footprint.line(keys.rows()));
                points.add(footprint);
                faults.addAll(footprint.growthSince(points.get(0)));
            }
            long slots = keys.finish();
            long stateBytes = Footprint.outstandingStateBytes();
            System.out.println("At the end: " + slots + " slots, and " + stateBytes + " bytes of native state.");
            if (slots != 0 || stateBytes != 0) {
                faults.add("State is left after the end of input.");
            }
            faults.addAll(keys.wrongCounts());
        }
        return faults;
    }
}
