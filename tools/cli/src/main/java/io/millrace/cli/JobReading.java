package io.millrace.cli;

import io.millrace.connectors.spelling.Format;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.job.DeclaredColumns;
import io.millrace.sql.internal.job.JobFile;
import io.millrace.sql.internal.job.JobFileException;
import io.millrace.sql.internal.job.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;

/** Makes a job of a job file, and refuses whatever can be seen to be wrong without an input. */
final class JobReading {
    /** The keys at the top of the file, which {@code run} also takes as options. */
    static final class TopOptions {
        @Mixin
        final RunOptions run = new RunOptions();

        @Mixin
        final SqlArithmeticOptions quotients = new SqlArithmeticOptions();
    }

    private static final class QueryOptions {
        @Mixin
        final ResultOptions result = new ResultOptions();

        @Mixin
        final StatementOptions statement = new StatementOptions();
    }

    private final JobFile file;
    private final Shell shell;
    private final TopOptions topOptions = new TopOptions();
    private final RunOptions run = topOptions.run;
    private final Outputs outputs;
    private final Map<String, Intake> intakes = new LinkedHashMap<>();
    private final List<Inputs.OfSource> inputs = new ArrayList<>();
    private final Map<String, Statement> statements = new HashMap<>();
    private final Map<String, Format> formats = new LinkedHashMap<>();
    private final Map<String, String> writers = new HashMap<>();
    private final Map<String, Setting> sqlByOwner = new HashMap<>();

    JobReading(JobFile file, Shell shell) {
        this.file = file;
        this.shell = shell;
        outputs = new Outputs(shell);
    }

    /** Call it once. */
    JobRun prepare(List<OptionSpec> flags) throws IOException {
        Keys top = topKeys(topOptions);
        top.read(file.root(), this::homeOf);
        top.override(flags);
        Keys.check(file.root(), run::check);
        Keys.check(file.root(), topOptions.quotients::check);
        Keys.check(
                file.root(), () -> run.storage.refuseAsDir(file.resolve(Path.of("")), "the job file's own directory"));
        file.sources().forEach(this::readSource);
        // All keys first, so that a misspelt 'sql' is called that, and not missing.
        file.declaredQueries().forEach(query -> queryKeys(new QueryOptions()).read(query, this::homeOf));
        List<Setting> queries = file.queries();
        queries.forEach(this::readQuery);
        Query query = new SqlQuery(
                SqlQuery.JOB_FILE,
                List.copyOf(intakes.keySet()),
                queries.stream()
                        .map(one -> Objects.requireNonNull(statements.get(one.key())))
                        .toList(),
                List.copyOf(formats.keySet()),
                topOptions.quotients.arithmetic(run.storage));
        Job job = new Job(query, run.zone, intakes, formats);
        Inputs sources = Keys.checked(file.root(), () -> new Inputs(job, inputs, run.kafka, shell));
        return new JobRun(new Wiring(job, outputs, shell.messages()), sources, run.running, run.storage, shell);
    }

    JobFileException locate(SqlMistake mistake) {
        return Objects.requireNonNull(sqlByOwner.get(mistake.owner)).locate(mistake.mistake);
    }

    private Keys topKeys(TopOptions options) {
        return new Keys(file, options, "sources", "queries");
    }

    private Keys sourceKeys(SourceOptions options) {
        return new Keys(file, options, "from");
    }

    private Keys queryKeys(QueryOptions options) {
        return new Keys(file, options, "sql");
    }

    private Optional<String> homeOf(String key) {
        if (topKeys(new TopOptions()).knows(key)) {
            return Optional.of("at the top of the file, not indented");
        }
        if (sourceKeys(new SourceOptions()).knows(key)) {
            return Optional.of("under a source's name");
        }
        return queryKeys(new QueryOptions()).knows(key) ? Optional.of("under a query's name") : Optional.empty();
    }

    private void readSource(Setting source) {
        SourceOptions options = new SourceOptions();
        Keys keys = sourceKeys(options);
        keys.read(source, this::homeOf);
        Setting from = source.required("from", "with a file, an address, or \"-\" for stdin");
        List<String> arguments =
                from.texts().stream().map(value -> keys.place(from, value)).toList();
        Timing timing = Keys.checked(source, () -> options.time.timing(null, null));
        Map<String, String> reading = new TreeMap<>(Keys.checked(source, options.reading::spelled));
        Schema declared = source.child("columns")
                .filter(Setting::hasChildren)
                .map(DeclaredColumns::of)
                .orElse(null);
        Inputs.Declared declaration = null;
        if (declared != null) {
            reading.put("columns", declared.columns().stream().map(Column::name).collect(Collectors.joining(",")));
            declared.columns()
                    .forEach(column ->
                            reading.put("column " + column.name(), column.type().toString()));
            declaration = new Inputs.Declared(declared, timing.ingest() ? null : timeColumn(source, declared));
        }
        Inputs.OfSource input = new Inputs.OfSource(
                source.key(), arguments, () -> options.settings(source.key(), run.zone), declaration);
        inputs.add(input);
        intakes.put(source.key(), new Intake(timing, options.where, Keys.checked(from, input::identities), reading));
        source.child("where").ifPresent(where -> sqlByOwner.put(source.key(), where));
        options.aside.addTo(outputs, new Scope(source.key()));
    }

    /** The declared column that holds event time: the one named, or else the only timestamp. */
    private static @Nullable String timeColumn(Setting source, Schema declared) {
        List<String> timestamps = declared.columns().stream()
                .filter(column -> column.type().equals(ColumnType.TIMESTAMP))
                .map(Column::name)
                .toList();
        Optional<Setting> time = source.child("time");
        List<String> named = time.map(
                        setting -> List.of(String.join(",", setting.texts()).split(",", -1)))
                .orElse(timestamps);
        List<String> found = timestamps.stream()
                .filter(name -> named.stream().anyMatch(name::equalsIgnoreCase))
                .toList();
        if (found.size() == 1 || named.isEmpty()) {
            return found.isEmpty() ? null : found.get(0);
        }
        throw time.orElse(source)
                .refuse("'time' must name the one TIMESTAMP column that holds a row's time. "
                        + (timestamps.isEmpty()
                                ? "Declare one."
                                : "Those declared are " + String.join(", ", timestamps) + "."));
    }

    private void readQuery(Setting query) {
        QueryOptions options = new QueryOptions();
        queryKeys(options).read(query, this::homeOf);
        String name = query.key();
        Setting sql = JobFile.sqlOf(query);
        sqlByOwner.put(name, sql);
        statements.put(name, Keys.checked(query, () -> options.statement.statement(name, sql.text())));
        if (options.result.out().isEmpty() && file.isRead(query)) {
            if (options.result.hasFormat()) {
                throw query.child("format")
                        .orElse(query)
                        .refuse(
                                "'" + name
                                        + "' is not written, since another query reads it. Give it a 'to', or leave out 'format'.");
            }
            return;
        }
        String place = options.result.out().orElse("-");
        String other = writers.putIfAbsent(place, name);
        if (other != null && !place.startsWith("/dev/")) {
            throw query.child("to")
                    .orElse(query)
                    .refuse("'" + other + "' and '" + name + "' would both write to "
                            + (place.equals("-") ? "stdout" : "the same place") + ". Give each a 'to' of its own.");
        }
        formats.put(name, options.result.format());
        Keys.check(
                query, () -> options.result.addTo(outputs, name, new Scope(name), run.kafka, run.storage::deliveryTo));
    }
}
