package io.millrace.connectors.output;

import io.millrace.diagnostic.Setting;

/** The settings that the messages of outputs, and of Kafka's clients, may advise. */
public final class OutputSettings {
    /** Where results go. */
    public static final Setting OUT = new Setting("out");

    /** Where late rows go. */
    public static final Setting LATE = new Setting("late");

    /** Where unreadable input goes. */
    public static final Setting REJECTS = new Setting("rejects");

    /** The properties of Kafka's clients. */
    public static final Setting KAFKA_CONFIG = new Setting("kafka_config");

    /** Whether a run resumes although its topic lacks the results so far, or holds others. */
    public static final Setting KAFKA_APPEND = new Setting("kafka_append", "appending");

    private OutputSettings() {}
}
