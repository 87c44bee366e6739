package io.millrace.connectors.internal.input;

import static java.util.Objects.requireNonNull;

import io.millrace.Source;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.follow.FileOpener;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens followed files as they are found.
 *
 * @param source the source that they feed, once there is one
 */
record FollowedOpener(
        Arguments arguments,
        InputOpener how,
        Consumer<Diagnostic> diagnostics,
        @Nullable Source source) implements FileOpener {
    FollowedOpener feeding(Source fed) {
        return new FollowedOpener(arguments, how.keeping(fed.schema()), diagnostics, fed);
    }

    @Override
    public InputSource sourceFor(Path file) {
        return arguments.sourceFor(file);
    }

    @Override
    public boolean hasGivenColumns() {
        return how.settings().has(ReadOption.COLUMNS);
    }

    @Override
    public boolean hasRecord(LaneInput input) {
        try (InputTable table = InputSources.open(
                input.source(), how.mapping().settingsFor(input.source(), how.settings(), how.types()))) {
            boolean[] found = {false};
            table.sample(1, record -> found[0] = true);
            return found[0];
        }
    }

    @Override
    public List<PreparedInput> open(List<LaneInput> inputs) {
        OpenedInputs opened;
        try {
            opened = how.open(inputs);
        } catch (LayoutException e) {
            throw new LayoutException(
                    "A followed file is not like the others. Move it away, or give it their header, and run the job again. A pattern such as '*.csv' keeps other files out of a new job. The cause: {}",
                    e);
        }
        Source fed = requireNonNull(source);
        if (!opened.schema().equals(fed.schema())) {
            opened.inputs().forEach(input -> input.table().close());
            throw new LayoutException(
                    "{} gives the columns {}, and the job has {}. Move it away, or give it the same.",
                    inputs.get(0).source().name(),
                    opened.schema(),
                    fed.schema());
        }
        if (fed.timeColumn().isPresent()) {
            opened.inputs().forEach(input -> input.copier().requireTime());
        }
        return opened.inputs();
    }

    @Override
    public void warn(Path file, Message warning) {
        diagnostics.accept(Diagnostic.of(Diagnostic.Kind.DOUBTFUL_RESULTS, file.toString(), warning));
    }
}
