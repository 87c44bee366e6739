package io.millrace.benchmarks.millrace;

import io.millrace.Flow;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The bars with the most volume in each tumbling window. */
public record MillraceTop(Duration size, int count) implements MillraceQuery {
    @Override
    public void apply(Source trades, Checksum checksum) {
        Flow top = MillraceBars.tumbling(size).bars(trades).top(count, "volume");
        List<String> columns =
                Stream.concat(Stream.of("rank"), ChecksumSink.BAR.stream()).toList();
        top.toBatches("top", new ChecksumSink(top, columns, checksum));
    }
}
