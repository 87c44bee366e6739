package io.millrace.jobs.internal.setting;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Setting;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings that neither the engine nor the connectors declare. */
public final class JobSettings {
    public static final Setting EVERY = new Setting("every");
    public static final Setting SLIDE = new Setting("slide");
    public static final Setting OFFSET = new Setting("offset");
    public static final Setting FILL = new Setting("fill");
    public static final Setting CLOSED = new Setting("closed");
    public static final Setting CALENDAR = new Setting("calendar");
    public static final Setting GAP = new Setting("gap");
    public static final Setting EVERY_TRADES = new Setting("every_trades");
    public static final Setting EVERY_VOLUME = new Setting("every_volume");
    public static final Setting EVERY_TURNOVER = new Setting("every_turnover");
    public static final Setting N = new Setting("n", "count");
    public static final Setting BY = new Setting("by");
    public static final Setting BEFORE = new Setting("before");
    public static final Setting AFTER = new Setting("after");
    public static final Setting NEAREST = new Setting("nearest");
    public static final Setting LATEST = new Setting("latest");
    public static final Setting TOLERANCE = new Setting("tolerance");
    public static final Setting FROM = new Setting("from");
    public static final Setting WHERE = InputCondition.WHERE;
    public static final Setting ID = InputCorrections.ID;
    public static final Setting CANCEL = InputCorrections.CANCEL;
    public static final Setting CORRECT_WITHIN = new Setting("correct_within");
    public static final Setting CLOCK = new Setting("clock");
    public static final Setting DECLARED = new Setting("declared");
    public static final Setting SQL = new Setting("sql");
    public static final Setting EARLY = new Setting("early");
    public static final Setting STATE_TTL = new Setting("state_ttl");
    public static final Setting QUOTIENT_DECIMALS = new Setting("quotient_decimals");
    public static final Setting FORMAT = new Setting("format");
    public static final Setting ZONE = new Setting("zone");
    public static final Setting CHECKPOINT_EVERY = new Setting("checkpoint_every");
    public static final Setting SYNC = new Setting("sync");
    public static final Setting STANDBY = new Setting("standby");
    public static final Setting RETAIN = new Setting("retain");
    public static final Setting WORKERS = new Setting("workers");
    public static final Setting CPUS = new Setting("cpus");
    public static final Setting WAIT = new Setting("wait");

    /** What the quotes of an as-of join take in place of a setting that is for both of its inputs. */
    public static final Map<Setting, Setting> OF_QUOTES = Stream.<Setting>of(
                    ReadOption.TIME, ReadOption.SYMBOL, ReadOption.COLUMNS, ReadOption.ROWS)
            .collect(Collectors.toUnmodifiableMap(
                    usual -> usual, usual -> new Setting("quote_" + usual.key(), usual.method())));

    public static final Setting REPLAY = new Setting.Action("replay", "Job.replay");
    public static final Setting INFO = new Setting.Action("journal info", "JournalSummary.of");
    public static final Setting SAVE = new Setting.Action("checkpoint save", "StoredRun.save");

    private JobSettings() {}
}
