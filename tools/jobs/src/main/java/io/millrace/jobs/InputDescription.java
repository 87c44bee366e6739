package io.millrace.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.query.EventRange;
import io.millrace.jobs.internal.setting.JobSettings;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.internal.text.Keys;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.row.Schema;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What a job would make of some inputs, going by their first rows.
 *
 * @param schema the columns, with the types that SQL would give them
 * @param roles the column that a preset would take for each role that has one
 * @param notes what was chosen on the user's behalf, and what is in doubt
 * @param rows the first rows, as a table for a terminal
 */
public record InputDescription(Schema schema, Map<Role, String> roles, List<Message> notes, String rows) {
    private static final List<Role> ROLES = List.of(Role.TIME, Role.SYMBOL, Role.PRICE, Role.SIZE, Role.BID, Role.ASK);

    /**
     * Reads the start of some inputs.
     *
     * @param settings a zone and reading options, as a user types them
     * @param stdin what {@code -} stands for
     * @param mostRows how many rows to show
     */
    public static InputDescription of(List<String> inputs, SettingTexts settings, InputStream stdin, int mostRows) {
        Keys.requireKnown(settings, Keys.OF_DESCRIPTION);
        ZoneId zone = settings.zone(JobSettings.ZONE);
        SourceSpec spec = SpecReader.source(settings.with(JobSettings.FROM, inputs), zone);
        Inputs.requireReadable(List.of(spec));
        EventRange.requireSound(spec);
        List<Message> notes = new ArrayList<>();
        RowInput.Builder builder = RowInput.builder()
                .source(Query.TRADES)
                .inputZone(zone)
                .options(spec.reading())
                .sampleTypes()
                .select(ColumnSelection.forQuery(column -> Optional.empty(), column -> false, true)
                        .timeOptional())
                .onDiagnostic(diagnostic -> {
                    if (diagnostic.kind() != Diagnostic.Kind.AWAITING_INPUT) {
                        notes.add(diagnostic.message());
                    }
                });
        inputs.forEach(input -> {
            if (input.equals("-")) {
                builder.from("stdin", stdin);
            } else {
                builder.from(input);
            }
        });
        try (RowInput input = builder.open()) {
            Map<Role, String> roles = new EnumMap<>(Role.class);
            for (Role role : ROLES) {
                try {
                    input.columnFor(role)
                            .filter(column -> !roles.containsValue(column))
                            .ifPresent(column -> roles.put(role, column));
                } catch (LayoutException doubt) {
                    notes.add(doubt.message());
                }
            }
            String rows = firstRows(input, zone, mostRows, notes);
            return new InputDescription(input.schema(), roles, List.copyOf(notes), rows);
        }
    }

    private static String firstRows(RowInput input, ZoneId zone, int most, List<Message> notes) {
        ByteArrayOutputStream table = new ByteArrayOutputStream();
        AtomicLong seen = new AtomicLong();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("input", input.schema(), EventTime.ingest());
        source.filter(row -> {
                    if (seen.incrementAndGet() >= most || input.isLive()) {
                        input.stop();
                    }
                    return seen.get() <= most;
                })
                .to(
                        "rows",
                        RowOutput.stream("the description", table)
                                .format(Format.TABLE)
                                .zone(zone)
                                .rows(input.schema()));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            try {
                input.pump(engine, source);
            } catch (WiderRowException e) {
                notes.add(e.message());
            }
            engine.drain();
            if (engine.stats().rejected() > 0) {
                notes.add(Message.of(
                        "{} among the first could not be read.",
                        Values.counted(engine.stats().rejected(), "row")));
            }
        }
        return table.toString(UTF_8);
    }
}
