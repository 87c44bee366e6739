package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.output.OutputSettings;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Explained;
import io.millrace.diagnostic.Message;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A topic and how to reach it. Making one connects to nothing.
 *
 * @param brokers the brokers to ask first, as {@code bootstrap.servers} has them
 * @param properties the properties of its clients, which Millrace neither shows nor stores
 * @param diagnostics what is told, on any thread, of what the run waits for or has decided
 */
public record KafkaTopic(
        String brokers, String name, Map<String, String> properties, Consumer<Diagnostic> diagnostics) {
    /** Where diagnostics go unless something else asks for them. */
    public static final Consumer<Diagnostic> SYSTEM_LOG = diagnostic -> System.getLogger("io.millrace")
            .log(System.Logger.Level.WARNING, diagnostic.message().toString());

    private static final String SCHEME = "kafka://";
    private static final String BROKER = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}";
    private static final Pattern ADDRESS =
            Pattern.compile(SCHEME + "(" + BROKER + "(?:," + BROKER + ")*+)/([\\w.-]{1,249})");

    /** Its message does not repeat the address, which may hold a password. */
    private static final class BadAddressException extends IllegalArgumentException implements Explained {
        private static final long serialVersionUID = 1;
        private static final Message MESSAGE = Message.of(
                "A Kafka address is written kafka://HOST:PORT/TOPIC, and an input's may end in ?until=end. Passwords and other settings go in the file of {}.",
                OutputSettings.KAFKA_CONFIG);

        BadAddressException() {
            super(MESSAGE.toString());
        }

        @Override
        public Message message() {
            return MESSAGE;
        }
    }

    /** Whether an argument is meant as the address of a topic. */
    public static boolean isAddress(String argument) {
        return argument.startsWith(SCHEME);
    }

    /**
     * The topic at {@code kafka://HOST:PORT/TOPIC}. Commas may separate several brokers.
     *
     * @throws IllegalArgumentException if it is no such address
     */
    public static KafkaTopic parse(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new BadAddressException();
        }
        return new KafkaTopic(parts.group(1), parts.group(2), Map.of(), SYSTEM_LOG);
    }

    /** The same, reached with these properties, and with its diagnostics given to a listener. */
    public KafkaTopic connected(Map<String, String> clientProperties, Consumer<Diagnostic> listener) {
        return new KafkaTopic(brokers, name, Map.copyOf(clientProperties), listener);
    }

    /** Reports something about this topic, in words that advise no setting. */
    public void report(Diagnostic.Kind kind, String text) {
        diagnostics.accept(Diagnostic.of(kind, toString(), Message.text(text)));
    }

    /** The address, without the properties. */
    @Override
    public String toString() {
        return SCHEME + brokers + "/" + name;
    }
}
