package io.millrace.jobs;

import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.ID;

import io.millrace.JournalReader;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.spec.CorrectionSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.WarmStart;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A journal has rows as they came. What they mean is known only to the job that is stored beside it. */
final class EarlierRuns {
    private EarlierRuns() {}

    /** Refuses an earlier run whose sizes are running totals, or whose rows correct each other, unless the trades that read it say so too. */
    static void requireReadAlike(Path input, SourceSpec trades) {
        for (SourceSpec earlier : sourcesOf(input)) {
            if (trades.reading().get(ReadOption.SIZE_IS).isEmpty()
                    && earlier.reading().get(ReadOption.SIZE_IS).equals(Optional.of(SizeMeaning.RUNNING))) {
                throw new SettingException(
                        "The sizes in {} are running totals. Give {}, as its own job did.",
                        input,
                        ReadOption.SIZE_IS.to("running"));
            }
            CorrectionSpec corrections = earlier.corrections();
            CorrectionSpec given = trades.corrections();
            if (corrections != null && (given == null || (given.cancel() == null && corrections.cancel() != null))) {
                throw new SettingException(
                        "The rows in {} correct each other. Give {}{}, as its own job did.",
                        input,
                        ID.to(corrections.id()),
                        corrections.cancel() == null
                                ? ""
                                : Message.of(" and {}", CANCEL.to('"' + corrections.cancel() + '"')));
            }
        }
    }

    /**
     * Refuses runs that cannot warm a job up, before it waits for any input.
     *
     * @return what gives each source types that hold those runs' rows as well as its own
     */
    static BiFunction<String, RowInput.Builder, RowInput.Builder> typesAfter(WarmStart warmUp, JobDefinition job) {
        List<Map<String, Schema>> journaled = new ArrayList<>();
        for (Path run : warmUp.runs()) {
            new JobDirectory(run).requireJournal();
            if (!(job.query() instanceof Query.Sql)) {
                requireReadAlike(run, job.source(Query.TRADES));
            }
            try (JournalReader journal = JournalReader.open(run)) {
                journaled.add(journal.sources());
            }
        }
        return (source, builder) -> {
            journaled.stream()
                    .flatMap(sources -> Stream.ofNullable(sources.get(source)))
                    .forEach(builder::typesHolding);
            return builder;
        };
    }

    private static Collection<SourceSpec> sourcesOf(Path input) {
        try {
            if (!Files.isDirectory(input)) {
                return List.of();
            }
            Map<String, SourceSpec> sources =
                    new JobDirectory(input).read().job().sources();
            return sources.containsKey(Query.TRADES) ? List.of(sources.get(Query.TRADES)) : sources.values();
        } catch (IOException | MillraceException unusable) {
            // The rows of a directory whose job is damaged are still to be read.
            return List.of();
        }
    }
}
