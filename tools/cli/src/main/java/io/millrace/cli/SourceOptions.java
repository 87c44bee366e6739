package io.millrace.cli;

import io.millrace.connectors.RowInput;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a source: which of its rows count, their time, how they are read, and where the others go. */
final class SourceOptions {
    @Mixin
    final TimeOptions time = new TimeOptions();

    @Mixin
    final ReadingOptions reading = new ReadingOptions();

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description =
                    "Take only the rows that meet this SQL condition, as in \"size >= 100\". It sees all of the input's columns.")
    @Nullable
    String where;

    @Mixin
    final AsideOptions aside = new AsideOptions();

    /** How these options have the inputs of a source read, with its condition. */
    RowInput.Builder settings(String source, ZoneId zone) {
        return withCondition(reading.settings(zone), source, zone);
    }

    RowInput.Builder withCondition(RowInput.Builder settings, String source, ZoneId zone) {
        return where == null ? settings : settings.where(new Condition(where, source, zone));
    }
}
