package io.millrace.connectors.internal.kafka;

import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A topic, its brokers, and the client properties that reach them. Immutable. Making one connects to nothing. */
public final class KafkaTopic {
    private static final String SCHEME = "kafka://";
    private static final String BROKER = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}";
    private static final Pattern ADDRESS =
            Pattern.compile(SCHEME + "(" + BROKER + "(?:," + BROKER + ")*+)/([\\w.-]{1,249})");

    private final String brokers;
    private final String name;
    private final Map<String, String> properties;
    private final Consumer<String> warnings;

    private KafkaTopic(String brokers, String name, Map<String, String> properties, Consumer<String> warnings) {
        this.brokers = brokers;
        this.name = name;
        this.properties = properties;
        this.warnings = warnings;
    }

    /** Whether an argument is meant as the address of a topic. */
    public static boolean isAddress(String argument) {
        return argument.startsWith(SCHEME);
    }

    /**
     * The topic at {@code kafka://HOST:PORT/TOPIC}. Commas may part several brokers.
     *
     * @throws IllegalArgumentException if it is no such address. The message does not repeat it, as it may hold a password.
     */
    public static KafkaTopic parse(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new IllegalArgumentException("A Kafka address is written kafka://HOST:PORT/TOPIC, and an input's may"
                    + " end in ?until=end. Passwords and other settings go in the file of --kafka-config.");
        }
        return new KafkaTopic(
                parts.group(1),
                parts.group(2),
                Map.of(),
                warning -> System.getLogger("io.millrace").log(System.Logger.Level.WARNING, warning));
    }

    /** The same, reached with these properties of Kafka's clients. Millrace neither shows nor stores them. */
    public KafkaTopic properties(Map<String, String> clientProperties) {
        return new KafkaTopic(brokers, name, Map.copyOf(clientProperties), warnings);
    }

    /** The same, with its warnings given to this, on any thread, and not to the system logger {@code io.millrace}. */
    public KafkaTopic warningTo(Consumer<String> taker) {
        return new KafkaTopic(brokers, name, properties, taker);
    }

    /** Tells the user of something that the run is waiting for, or has decided. */
    public void warn(String warning) {
        warnings.accept(warning);
    }

    /** The properties of its clients. */
    public Map<String, String> properties() {
        return properties;
    }

    /** The brokers to ask first, as {@code bootstrap.servers} has them. */
    public String brokers() {
        return brokers;
    }

    /** The topic's own name. */
    public String name() {
        return name;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KafkaTopic topic && brokers.equals(topic.brokers) && name.equals(topic.name);
    }

    @Override
    public int hashCode() {
        return Objects.hash(brokers, name);
    }

    /** The address, without the properties. */
    @Override
    public String toString() {
        return SCHEME + brokers + "/" + name;
    }
}
