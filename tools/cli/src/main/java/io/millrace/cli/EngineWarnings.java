package io.millrace.cli;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The engine's warnings, in the terms of the command line. */
final class EngineWarnings {
    private static final Pattern LANE = Pattern.compile("The lane 'input-(\\d+)([^']*)' of the source '([^']*)'");

    private static final String PARTITION = "-partition-";

    private EngineWarnings() {}

    /** Empty for the warning of late rows, which {@link LateRows} gives with its options. */
    static Optional<String> reword(String warning, Job job) {
        if (warning.contains(" late for '")) {
            return Optional.empty();
        }
        Matcher lane = LANE.matcher(warning);
        if (!lane.lookingAt()) {
            return Optional.of(warning);
        }
        String input = job.intake(lane.group(3)).inputs().get(Integer.parseInt(lane.group(1)) - 1);
        String partition = lane.group(2).startsWith(PARTITION) ? lane.group(2).substring(PARTITION.length()) : "";
        return Optional.of((partition.isEmpty() ? "The input " : "Partition " + partition + " of ")
                + (input.equals("-") ? "on stdin" : input)
                + warning.substring(lane.end()).replace("set idle (--idle)", "give --idle 5s or the like"));
    }
}
