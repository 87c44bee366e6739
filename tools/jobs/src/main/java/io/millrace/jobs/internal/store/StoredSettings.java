package io.millrace.jobs.internal.store;

import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;
import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.Scope;
import io.millrace.jobs.internal.text.CalendarTexts;
import io.millrace.jobs.internal.text.ParameterTexts;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A job's definition as the text of its settings, in a section for the job and one for each source, statement and output. */
public final class StoredSettings {
    static final Setting COMMAND = new Setting("command");
    static final Setting SOURCES = new Setting("sources");
    static final Setting QUERIES = new Setting("queries");
    static final Setting OUTPUTS = new Setting("outputs");
    static final Setting FIXED_SCALE_PRODUCTS = new Setting("fixed_scale_products");
    static final Setting EPOCH_WEEKS = new Setting("epoch_weeks");
    static final Section JOB = new Section("job", "");

    private static final Set<String> OUTLINE =
            Set.of(COMMAND.key(), SOURCES.key(), QUERIES.key(), OUTPUTS.key(), SQL.key());

    private StoredSettings() {}

    /** @param kind {@code job}, {@code source}, {@code query} or {@code output} */
    record Section(String kind, String name) {}

    static Map<Section, SettingTexts> of(JobDefinition job) {
        List<Query.Statement> statements = job.query() instanceof Query.Sql sql ? sql.statements() : List.of();
        Map<Section, SettingTexts> sections = new LinkedHashMap<>();
        sections.put(
                JOB,
                SettingTexts.NONE
                        .with(COMMAND, SpecWriter.command(job.query()))
                        .overriddenBy(SpecWriter.of(job.query()))
                        .with(ZONE, job.zone())
                        .with(FIXED_SCALE_PRODUCTS, job.fixedScaleProducts() ? Boolean.TRUE : null)
                        .with(EPOCH_WEEKS, job.epochWeeks() ? Boolean.TRUE : null)
                        .with(SOURCES, List.copyOf(job.sources().keySet()))
                        .with(
                                QUERIES,
                                statements.stream().map(Query.Statement::name).toList())
                        .with(OUTPUTS, List.copyOf(job.formats().keySet())));
        job.sources().forEach((name, source) -> sections.put(new Section("source", name), SpecWriter.of(source)));
        statements.forEach(statement -> sections.put(new Section("query", statement.name()), SpecWriter.of(statement)));
        job.formats()
                .forEach((name, format) ->
                        sections.put(new Section("output", name), SettingTexts.NONE.with(FORMAT, format)));
        return sections;
    }

    /** Throws a {@link RuntimeException} if a setting is missing or makes no sense. */
    static JobDefinition read(Function<Section, SettingTexts> sections) {
        SettingTexts job = sections.apply(JOB);
        String command = requireNonNull(job.text(COMMAND), "the command is missing");
        List<Query.Statement> statements = job.all(QUERIES).stream()
                .map(name -> SpecReader.statement(name, sections.apply(new Section("query", name))))
                .toList();
        Map<String, SourceSpec> sources = new LinkedHashMap<>();
        job.all(SOURCES)
                .forEach(name -> sources.put(
                        name, SpecReader.source(sections.apply(new Section("source", name)), job.zone(ZONE))));
        Map<String, Format> formats = new LinkedHashMap<>();
        job.all(OUTPUTS)
                .forEach(name -> formats.put(
                        name,
                        requireNonNull(
                                sections.apply(new Section("output", name)).choice(FORMAT, Format.class),
                                "a format is missing")));
        Query query = statements.isEmpty()
                ? SpecReader.preset(command, job)
                : SpecReader.sql(statements, job, command.equals("run"));
        return new JobDefinition(
                query, job.zone(ZONE), sources, formats, job.isOn(FIXED_SCALE_PRODUCTS), job.isOn(EPOCH_WEEKS));
    }

    /** Each setting of a job with its value. */
    public static List<Message> describe(JobDefinition job) {
        List<Message> lines = new ArrayList<>();
        of(job).forEach((section, texts) -> texts.byKey().forEach((key, values) -> {
            if (!values.isEmpty()) {
                lines.add(Message.of("{} {}", name(job.query(), section, key), String.join(",", values)));
            }
        }));
        return lines.stream().distinct().toList();
    }

    /** One phrase for each of some settings that is not as in an earlier job. */
    static List<Message> differences(JobDefinition earlier, JobDefinition job, Predicate<String> amongKeys) {
        Map<Section, SettingTexts> then = of(earlier);
        Map<Section, SettingTexts> now = of(job);
        Set<Message> phrases = new LinkedHashSet<>();
        for (Section section : now.keySet().stream().filter(then::containsKey).toList()) {
            Map<String, List<String>> was = requireNonNull(then.get(section)).byKey();
            Map<String, List<String>> is = requireNonNull(now.get(section)).byKey();
            Stream.concat(was.keySet().stream(), is.keySet().stream())
                    // The journal has the values of parameters, so another default makes no other job.
                    .filter(key -> !key.equals(ParameterTexts.PARAM.key()))
                    .filter(key -> amongKeys.test(key) && !Objects.equals(was.get(key), is.get(key)))
                    .forEach(key -> phrases.add(difference(
                            name(job.query(), section, key),
                            key,
                            was.getOrDefault(key, List.of()),
                            is.getOrDefault(key, List.of()))));
        }
        return List.copyOf(phrases);
    }

    private static String spell(List<String> values) {
        return values.isEmpty() ? "not given" : values.equals(List.of("true")) ? "on" : String.join(",", values);
    }

    private static Message name(Query query, Section section, String key) {
        boolean ofQuotes = query instanceof Query.AsOf && section.name().equals(Query.QUOTES);
        Object name = OUTLINE.contains(key)
                ? key
                : key.equals(FROM.key())
                        ? (ofQuotes ? "quotes input" : "input")
                        : key.equals(DECLARED.key()) ? "the declaration" : new Setting(key);
        return Message.of(
                "{}{}",
                section.equals(JOB) ? "" : Scope.of(query, section.name()).prefix(),
                name);
    }

    /** Of several inputs, or of a value that has several lines, the first that differs. */
    private static Message difference(Message name, String key, List<String> was, List<String> is) {
        if (key.equals(CALENDAR.key())) {
            return name.then(" {}", CalendarTexts.difference(was, is));
        } else if (key.equals(FROM.key())) {
            int at = Arrays.mismatch(was.toArray(), is.toArray());
            return name.then(
                    " {} was {} and is now {}",
                    at + 1,
                    spell(was.stream().skip(at).limit(1).toList()),
                    spell(is.stream().skip(at).limit(1).toList()));
        }
        String then = spell(was);
        String now = spell(is);
        if (!then.contains("\n") && !now.contains("\n")) {
            return name.then(" was {} and is now {}", then, now);
        }
        String[] thenLines = then.split("\n", -1);
        String[] nowLines = now.split("\n", -1);
        int at = Arrays.mismatch(thenLines, nowLines);
        Function<String[], String> line = lines -> at < lines.length ? "\"" + lines[at].strip() + "\"" : "not there";
        return name.then(", at its line {}, was {} and is now {}", at + 1, line.apply(thenLines), line.apply(nowLines));
    }
}
