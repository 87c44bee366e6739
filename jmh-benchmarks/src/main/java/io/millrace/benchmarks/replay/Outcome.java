package io.millrace.benchmarks.replay;

import java.util.List;

/** What a live run or a replay gave, as its JVM reports it. */
record Outcome(long checksum, double rowsPerSecond) {
    static Outcome parse(List<String> lines) {
        return new Outcome(Long.parseLong(lines.get(0)), Double.parseDouble(lines.get(1)));
    }

    List<String> toLines() {
        return List.of(String.valueOf(checksum), String.valueOf(rowsPerSecond));
    }
}
