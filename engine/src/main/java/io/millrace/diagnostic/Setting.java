package io.millrace.diagnostic;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user can set or do, and that a {@link Message} can therefore advise. Each is a constant, equal only to itself.
 * {@link SettingNames} spell it as a method, a key of a job file or an option of the command.
 */
public class Setting {
    private static final Pattern WORD_BREAK = Pattern.compile("_(.)");

    /** Where a run keeps its journal and checkpoints. */
    public static final Setting DIR = new Setting("dir", "directory");

    /** The most memory for state. */
    public static final Setting MEMORY = new Setting("memory", "memoryBytes");

    /** Whether state is kept in memory or on disk. */
    public static final Setting STATE = new Setting("state", "state", "StateBackend");

    /** The savepoint that a new directory begins from. */
    public static final Setting SAVEPOINT = new Setting("savepoint");

    /** Where a copy of a run's directory is kept. */
    public static final Setting BACKUP = new Setting("backup");

    /** Lets a changed job take over its directory. */
    public static final Setting UPGRADE = new Setting("upgrade");

    /** The earlier runs whose journals give a new one its first state. */
    public static final Setting WARM_UP = new Setting("warm_up");

    /** How far a row may lag the newest. */
    public static final Setting OUT_OF_ORDER = new Setting("out_of_order");

    /** How long a lane may be quiet before time runs on without it. */
    public static final Setting IDLE = new Setting("idle");

    /** How far a row may be ahead of the clock. */
    public static final Setting MAX_AHEAD = new Setting("max_ahead");

    /** How long a closed window takes late rows. */
    public static final Setting ALLOWED_LATENESS = new Setting("allowed_lateness");

    private final String key;
    private final String method;
    private final @Nullable String enumName;

    /** Makes one whose method is its key in camel case. */
    public Setting(String key) {
        this(key, WORD_BREAK.matcher(key).replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT)));
    }

    /**
     * Makes one.
     *
     * @param key its name in a job file, such as {@code out_of_order}
     * @param method the Java method that sets it, such as {@code outOfOrder}
     */
    public Setting(String key, String method) {
        this(key, method, null);
    }

    /**
     * Makes one that may take a constant of an enum, which a job file and the command spell in lower case.
     *
     * @param enumName the enum's simple name, such as {@code StateBackend}, or null if the value is of another type
     */
    public Setting(String key, String method, @Nullable String enumName) {
        this.enumName = enumName;
        this.key = key;
        this.method = method;
    }

    /** Its name in a job file. */
    public final String key() {
        return key;
    }

    /** The Java method that sets it. */
    public final String method() {
        return method;
    }

    /** A value as a Java program gives it: {@code StateBackend.ROCKSDB} for {@code rocksdb}. */
    final String inJava(String value) {
        return enumName == null ? value : enumName + "." + value.toUpperCase(Locale.ROOT);
    }

    /** This setting with a value, or with a placeholder such as {@code COL}, as a part of a message. The value is as a user types it. */
    public final Message to(Object value) {
        return Message.mention(this, value.toString());
    }

    @Override
    public final String toString() {
        return key;
    }

    /** Something that is done and not set, such as repairing a journal. The command has a subcommand for it, whose words are the key. */
    public static final class Action extends Setting {
        /** Lists all the damage in a run's directory. */
        public static final Action VERIFY_JOURNAL = new Action("journal verify", "JournalSummary.of");
        /** Sets the damage in a run's directory aside. */
        public static final Action REPAIR_JOURNAL = new Action("journal repair", "JournalCare.repair");

        /** Makes a run's directory of its backup. */
        public static final Action RESTORE = new Action("restore", "Backup.restore");

        /** Makes one, as in {@code new Action("journal repair", "JournalCare.repair")}. */
        public Action(String command, String method) {
            super(command, method);
        }
    }
}
