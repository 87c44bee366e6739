package io.millrace.jobs.internal.text;

import static io.millrace.connectors.output.OutputSettings.KAFKA_APPEND;
import static io.millrace.connectors.output.OutputSettings.KAFKA_CONFIG;
import static io.millrace.connectors.output.OutputSettings.LATE;
import static io.millrace.connectors.output.OutputSettings.OUT;
import static io.millrace.connectors.output.OutputSettings.REJECTS;
import static io.millrace.jobs.internal.setting.JobSettings.AFTER;
import static io.millrace.jobs.internal.setting.JobSettings.BEFORE;
import static io.millrace.jobs.internal.setting.JobSettings.BY;
import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;
import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.CHECKPOINT_EVERY;
import static io.millrace.jobs.internal.setting.JobSettings.CLOCK;
import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;
import static io.millrace.jobs.internal.setting.JobSettings.CPUS;
import static io.millrace.jobs.internal.setting.JobSettings.DECLARED;
import static io.millrace.jobs.internal.setting.JobSettings.EARLY;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TRADES;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_TURNOVER;
import static io.millrace.jobs.internal.setting.JobSettings.EVERY_VOLUME;
import static io.millrace.jobs.internal.setting.JobSettings.FORMAT;
import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.GAP;
import static io.millrace.jobs.internal.setting.JobSettings.ID;
import static io.millrace.jobs.internal.setting.JobSettings.LATEST;
import static io.millrace.jobs.internal.setting.JobSettings.N;
import static io.millrace.jobs.internal.setting.JobSettings.NEAREST;
import static io.millrace.jobs.internal.setting.JobSettings.OFFSET;
import static io.millrace.jobs.internal.setting.JobSettings.OF_QUOTES;
import static io.millrace.jobs.internal.setting.JobSettings.QUOTIENT_DECIMALS;
import static io.millrace.jobs.internal.setting.JobSettings.RETAIN;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static io.millrace.jobs.internal.setting.JobSettings.STANDBY;
import static io.millrace.jobs.internal.setting.JobSettings.STATE_TTL;
import static io.millrace.jobs.internal.setting.JobSettings.SYNC;
import static io.millrace.jobs.internal.setting.JobSettings.TOLERANCE;
import static io.millrace.jobs.internal.setting.JobSettings.WAIT;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;
import static io.millrace.jobs.internal.setting.JobSettings.WORKERS;
import static io.millrace.jobs.internal.setting.JobSettings.ZONE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.Backup;
import io.millrace.StateBackend;
import io.millrace.WaitStrategy;
import io.millrace.connectors.spelling.Format;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.CorrectionSpec;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.Measure;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Retention;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.Timing;
import io.millrace.jobs.spec.WarmStart;
import io.millrace.monitoring.HttpAddress;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the parts of a job from the text of their settings. Options, a job file's keys and a stored job all come through here. */
public final class SpecReader {
    private static final Message OTHER_WINDOWS =
            Message.of("; or give {}, {}, {} or {}", GAP, EVERY_TRADES, EVERY_VOLUME, EVERY_TURNOVER);

    private SpecReader() {}

    private enum Clock {
        EVENT,
        INGEST
    }

    /** One of the presets {@code bars}, {@code top} and {@code asof}. */
    public static Query preset(String name, SettingTexts texts) {
        return switch (name) {
            case "bars" -> new Query.Bars(WindowTexts.read(texts, OTHER_WINDOWS), revisions(texts));
            case "top" ->
                new Query.Top(
                        requireNonNullElse(texts.parsed(N, Values::integer), 5),
                        requireNonNullElse(texts.choice(BY, Measure.class), Measure.VOLUME),
                        WindowTexts.read(texts, Message.EMPTY),
                        revisions(texts));
            case "asof" -> asOf(texts);
            default -> throw new SettingException("There is no preset '{}'. The presets are bars, top and asof.", name);
        };
    }

    private static Query.AsOf asOf(SettingTexts texts) {
        List<Setting> matches =
                Stream.of(BEFORE, AFTER, NEAREST, LATEST).filter(texts::isOn).toList();
        if (matches.size() > 1) {
            throw new SettingException(
                    "{} and {} are two ways to choose a quote. Give one.", matches.get(0), matches.get(1));
        } else if (texts.text(CALENDAR) != null) {
            throw new SettingException("{} is for windows, and asof has none. Leave it out.", CALENDAR);
        }
        List<Duration> offsets = texts.parsed(
                OFFSET,
                text -> Stream.of(text.split(",", -1))
                        .map(String::strip)
                        .map(Durations::parseSigned)
                        .toList());
        return new Query.AsOf(
                matches.isEmpty()
                        ? Query.Match.AT_OR_BEFORE
                        : Values.choice(Query.Match.class, matches.get(0).key()),
                requireNonNullElse(offsets, List.of()),
                texts.duration(TOLERANCE));
    }

    private static Revisions revisions(SettingTexts texts) {
        return new Revisions(texts.duration(Setting.ALLOWED_LATENESS), texts.duration(EARLY));
    }

    public static Query.Statement statement(String name, SettingTexts texts) {
        return new Query.Statement(
                name, requireNonNullElse(texts.text(SQL), ""), revisions(texts), texts.duration(STATE_TTL));
    }

    public static Query.Sql sql(List<Query.Statement> statements, SettingTexts texts, boolean perSource) {
        return new Query.Sql(
                statements,
                texts.parsed(QUOTIENT_DECIMALS, Values::integer),
                CalendarTexts.read(texts),
                perSource,
                ParameterTexts.read(texts));
    }

    public static SourceSpec source(SettingTexts texts, ZoneId zone) {
        Timing timing = new Timing(
                texts.choice(CLOCK, Clock.class) == Clock.INGEST,
                texts.duration(Setting.OUT_OF_ORDER),
                texts.duration(Setting.IDLE),
                texts.parsed(Setting.MAX_AHEAD, Durations::parseLimit));
        return new SourceSpec(
                texts.all(FROM),
                timing,
                ReadOptionTexts.read(texts, zone),
                texts.text(WHERE),
                corrections(texts),
                texts.all(DECLARED).isEmpty() ? null : schema(texts.all(DECLARED)),
                texts.path(LATE),
                texts.path(REJECTS));
    }

    private static @Nullable CorrectionSpec corrections(SettingTexts texts) {
        String id = texts.text(ID);
        String cancel = texts.text(CANCEL);
        Duration within = texts.duration(CORRECT_WITHIN);
        if (id == null && (cancel != null || within != null)) {
            throw new SettingException(
                    "{} needs {}, which tells the row that is meant.",
                    cancel != null ? CANCEL : CORRECT_WITHIN,
                    ID.to("COL"));
        }
        return id == null ? null : new CorrectionSpec(id, cancel, within);
    }

    /** Reads texts such as {@code price=decimal(18,4)}. */
    public static Schema schema(List<String> columns) {
        Schema.Builder schema = Schema.builder();
        ReadOptionTexts.types(columns).forEach(schema::column);
        return schema.build();
    }

    /** The settings of an as-of join's quotes, from those that were given for both of its inputs. */
    public static SettingTexts ofQuotes(SettingTexts texts) {
        SettingTexts own = texts;
        for (Map.Entry<Setting, Setting> pair : OF_QUOTES.entrySet()) {
            own = own.with(pair.getKey(), texts.text(pair.getValue()));
        }
        return own;
    }

    /** The settings of one of several tables. The time may be given for each, as in {@code ts,sectors=none}, where the first is for the rest. */
    public static SettingTexts ofTable(SettingTexts texts, String table, Set<String> tables) {
        String given = texts.text(ReadOption.TIME);
        if (given == null) {
            return texts;
        }
        String named = tables.stream().map(Pattern::quote).collect(Collectors.joining("|", "(?i)(", ")="));
        Map<String, List<String>> own = new LinkedHashMap<>(texts.byKey());
        own.remove(ReadOption.TIME.key());
        for (String part : given.split(",(?=" + named + ")", -1)) {
            Matcher name = Pattern.compile(named).matcher(part);
            if (!name.lookingAt()) {
                own.put(ReadOption.TIME.key(), List.of(part));
            } else if (name.group(1).equalsIgnoreCase(table)) {
                own.put(ReadOption.TIME.key(), List.of(part.substring(name.end())));
            }
        }
        return new SettingTexts(own);
    }

    public static OutputSpec output(SettingTexts texts) {
        return new OutputSpec(
                requireNonNullElse(texts.text(OUT), OutputSpec.STDOUT), texts.choice(FORMAT, Format.class));
    }

    public static @Nullable Storage storage(SettingTexts texts) {
        Path dir = texts.path(Setting.DIR);
        Duration every = texts.duration(CHECKPOINT_EVERY);
        boolean sync = texts.isOn(SYNC);
        Retention retain = texts.parsed(RETAIN, Retention::parse);
        Path savepoint = texts.path(Setting.SAVEPOINT);
        boolean upgrade = texts.isOn(Setting.UPGRADE);
        boolean standby = texts.isOn(STANDBY);
        Backup backup = texts.parsed(Setting.BACKUP, Backup::at);
        Setting needsDir = Stream.of(
                        STANDBY,
                        CHECKPOINT_EVERY,
                        SYNC,
                        RETAIN,
                        Setting.SAVEPOINT,
                        Setting.BACKUP,
                        Setting.WARM_UP,
                        WarmStart.UNTIL,
                        Setting.UPGRADE)
                .filter(setting -> Set.of(STANDBY, SYNC, Setting.UPGRADE).contains(setting)
                        ? texts.isOn(setting)
                        : texts.text(setting) != null)
                .findFirst()
                .orElse(null);
        if (dir == null && needsDir != null) {
            throw new SettingException("{} needs {}, since nothing is stored without one.", needsDir, Setting.DIR);
        }
        return dir == null
                ? null
                : new Storage(dir, every, sync, retain, savepoint, standby, backup, warmStart(texts), upgrade);
    }

    private static @Nullable WarmStart warmStart(SettingTexts texts) {
        List<Path> runs = texts.all(Setting.WARM_UP).stream()
                .map(run -> requireNonNull(
                        SettingTexts.NONE.with(Setting.WARM_UP, run).path(Setting.WARM_UP)))
                .toList();
        Instant until = texts.time(WarmStart.UNTIL, texts.zone(ZONE));
        return runs.isEmpty() && until == null ? null : new WarmStart(runs, until);
    }

    public static Execution execution(SettingTexts texts) {
        return new Execution(
                texts.parsed(WORKERS, Values::integer),
                requireNonNullElse(texts.parsed(CPUS, Values::cpus), List.of()),
                texts.choice(WAIT, WaitStrategy.class),
                texts.parsed(Setting.MEMORY, Values::bytes),
                requireNonNullElse(texts.choice(Setting.STATE, StateBackend.class), StateBackend.MEMORY),
                texts.parsed(HttpAddress.SETTING, HttpAddress::parse),
                texts.path(KAFKA_CONFIG),
                texts.isOn(KAFKA_APPEND));
    }
}
