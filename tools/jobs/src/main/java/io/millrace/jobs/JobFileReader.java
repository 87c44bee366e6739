package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.query.SqlMistake;
import io.millrace.jobs.internal.text.Keys;
import io.millrace.jobs.internal.text.ParameterTexts;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.internal.yaml.CalendarFile;
import io.millrace.jobs.internal.yaml.DeclaredTypes;
import io.millrace.jobs.internal.yaml.JobFile;
import io.millrace.jobs.internal.yaml.ParameterKeys;
import io.millrace.jobs.internal.yaml.YamlKey;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes a job of a job file, and shows each mistake at its line. */
final class JobFileReader {
    static final Setting TO = new Setting("to", "writing");

    private static final String QUEUE = "chronicle://";
    private static final Set<String> PLACES =
            Keys.of("from to out late rejects dir savepoint warm_up backup kafka_config calendar");
    private static final Set<String> LISTS = Keys.of("from warm_up cpus time symbol columns type");

    private final Path path;
    private final JobFile file;
    private final SettingTexts overrides;
    private final Map<String, OutputSpec> outputs = new LinkedHashMap<>();

    JobFileReader(Path path, SettingTexts overrides) throws IOException {
        Keys.requireKnown(overrides, Keys.OF_OVERRIDES);
        this.path = path;
        this.file = JobFile.read(path);
        this.overrides = overrides;
    }

    JobSpec read() {
        YamlKey root = file.root();
        SettingTexts given = texts(root, Keys.OF_JOB_FILE).overriddenBy(overrides);
        SettingTexts top = at(root, () -> CalendarFile.inline(given));
        Map<String, SourceSpec> sources = new LinkedHashMap<>();
        file.sources().forEach(source -> sources.put(source.key(), source(source, at(root, () -> top.zone(ZONE)))));
        // All keys first, so that a misspelt 'sql' is called that, and not missing.
        file.declaredQueries().forEach(declared -> texts(declared, Keys.OF_QUERY));
        List<Query.Statement> statements =
                file.queries().stream().map(this::statement).toList();
        SettingTexts parameters = ParameterTexts.write(ParameterTexts.overridden(ParameterKeys.in(root), overrides));
        Query query = at(root, () -> SpecReader.sql(statements, top.overriddenBy(parameters), true));
        return at(
                root,
                () -> new JobSpec(
                        query,
                        top.zone(ZONE),
                        sources,
                        outputs,
                        SpecReader.storage(top),
                        SpecReader.execution(top),
                        path));
    }

    private SourceSpec source(YamlKey source, ZoneId zone) {
        SettingTexts texts = texts(source, Keys.OF_SOURCE);
        for (Setting shared : List.of(ReadOption.SINCE, ReadOption.UNTIL, ReadOption.FOLLOW)) {
            texts = texts.with(shared, overrides.text(shared));
        }
        SettingTexts given = texts;
        YamlKey from = source.required(FROM.key(), "with a file, an address, or \"-\" for stdin");
        SourceSpec spec = at(source, () -> SpecReader.source(given, zone));
        at(from, () -> spec.inputs().stream().map(Inputs::identityOf).toList());
        at(source, () -> Inputs.declaredTime(spec));
        return spec;
    }

    private Query.Statement statement(YamlKey query) {
        String name = query.key();
        SettingTexts texts = texts(query, Keys.OF_QUERY);
        if (texts.text(OUT) == null && file.isRead(query)) {
            query.child(FORMAT.key()).ifPresent(format -> {
                throw format.refuse("'" + name
                        + "' is not written, since another query reads it. Give it a 'to', or leave out 'format'.");
            });
        } else {
            OutputSpec output = at(query, () -> SpecReader.output(texts));
            outputs.forEach((other, earlier) -> {
                if (earlier.to().equals(output.to()) && !output.to().startsWith("/dev/")) {
                    throw query.child(TO.key())
                            .orElse(query)
                            .refuse("'" + other + "' and '" + name + "' would both write to "
                                    + (output.to().equals(OutputSpec.STDOUT) ? "stdout" : "the same place")
                                    + ". Give each a 'to' of its own.");
                }
            });
            outputs.put(name, output);
        }
        return at(query, () -> SpecReader.statement(name, texts));
    }

    /** The settings under a key, which may be only those that are known there. */
    private SettingTexts texts(YamlKey section, Set<String> known) {
        Map<String, List<String>> byKey = new HashMap<>();
        for (YamlKey key : section.children()) {
            String name = key.key();
            if (!known.contains(name)) {
                throw unknown(key, known);
            } else if (name.equals(ReadOption.COLUMNS.key()) && key.hasChildren()) {
                byKey.put(DECLARED.key(), SpecWriter.of(DeclaredTypes.of(key)));
            } else if (!Set.of("sources", "queries", "parameters").contains(name)
                    && byKey.put(name.equals(TO.key()) ? OUT.key() : name, values(key)) != null) {
                throw key.refuse("'to' and 'out' are two names for one key. Keep one.");
            }
        }
        return new SettingTexts(byKey);
    }

    private List<String> values(YamlKey key) {
        if (key.key().equals(ReadOption.TYPE.key()) && key.hasChildren()) {
            return key.children().stream()
                    .map(column -> column.key() + "=" + DeclaredTypes.typeOf(column))
                    .toList();
        }
        List<String> texts = LISTS.contains(key.key()) ? key.texts() : List.of(key.text());
        return PLACES.contains(key.key())
                ? texts.stream().map(text -> place(key, text)).toList()
                : texts;
    }

    /** A path is taken from the file's own directory. */
    private String place(YamlKey key, String text) {
        Setting setting = new Setting(key.key());
        if (text.startsWith(QUEUE) && !text.equals(QUEUE)) {
            return QUEUE + place(key, text.substring(QUEUE.length()));
        }
        if (text.equals("-") || text.contains("://")) {
            return text;
        }
        return path.resolveSibling(at(
                        key,
                        () -> requireNonNull(
                                SettingTexts.NONE.with(setting, text).path(setting))))
                .toString();
    }

    private static SettingException unknown(YamlKey key, Set<String> known) {
        String name = key.key();
        if (Keys.IN_SQL.contains(name)) {
            return key.refuse("There is no key '" + name + "'. A query's SQL gives its windows, ranks and joins.");
        }
        if (name.equals("param")) {
            return key.refuse("The key 'param' belongs on the command line. A job file lists them under 'parameters'.");
        }
        String home = Keys.OF_JOB_FILE.contains(name)
                ? "at the top of the file, not indented"
                : Keys.OF_SOURCE.contains(name)
                        ? "under a source's name"
                        : Keys.OF_QUERY.contains(name) ? "under a query's name" : null;
        return home == null
                ? key.unknown(known)
                : key.refuse("The key '" + name + "' belongs " + home + ". Move it there.");
    }

    /** Takes a step, and shows its refusal at the first key that it names, or else at the section itself. */
    private <T> T at(YamlKey section, Supplier<T> step) {
        try {
            return step.get();
        } catch (SettingException | LayoutException e) {
            List<Setting> named = e.message().settings();
            if (!named.isEmpty() && overrides.text(named.get(0)) != null) {
                throw e;
            }
            throw named.stream()
                    .filter(setting -> section.hasChildren())
                    .flatMap(setting -> section.child(JobSpec.KEYS.spell(setting, null)).stream())
                    .findFirst()
                    .orElse(section)
                    .refuse(e);
        }
    }

    /** A mistake in SQL at its line and column in the file, if the file still has that SQL's owner. */
    static SettingException locate(Path path, SqlMistake mistake) {
        try {
            JobFile file = JobFile.read(path);
            return Stream.concat(file.sources().stream(), file.declaredQueries().stream())
                    .filter(owner -> owner.key().equals(mistake.owner))
                    .flatMap(owner -> owner.child(mistake.key).stream())
                    .map(sql -> sql.locate(mistake.mistake))
                    .findFirst()
                    .orElse(mistake);
        } catch (IOException | SettingException goneOrChanged) {
            return mistake;
        }
    }
}
