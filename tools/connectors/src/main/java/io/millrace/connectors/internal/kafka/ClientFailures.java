package io.millrace.connectors.internal.kafka;

import static io.millrace.connectors.output.OutputSettings.KAFKA_CONFIG;

import io.millrace.connectors.internal.ExplainedIOException;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Explains the failures of Kafka's clients, without showing the value of any client property, which may be a password. */
final class ClientFailures {
    private static final Pattern NAMED_PROPERTY = Pattern.compile("for configuration ([a-z0-9.]+)");
    private static final Pattern QUOTED = Pattern.compile("[\"']([^\"']+)[\"']");
    private static final int LEAST_HIDDEN_CHARACTERS = 3;

    private ClientFailures() {}

    static IOException badProperty(String name) {
        return new ExplainedIOException(
                Message.of("Kafka's client cannot use the value of {}. Mend it in {}", name, KAFKA_CONFIG));
    }

    /** The client's own words are left out, since they quote pieces of the values that it could not parse. */
    static IOException explainSetup(KafkaTopic topic, RuntimeException failure) {
        List<Throwable> chain = chain(failure);
        String words = chain.stream().map(Throwable::toString).collect(Collectors.joining("\n"));
        Matcher named = NAMED_PROPERTY.matcher(words);
        if (named.find() && topic.properties().containsKey(named.group(1))) {
            return badProperty(named.group(1));
        }
        if (words.contains("bootstrap")) {
            return new IOException(topic.brokers() + " is no known host and port. Check the address");
        }
        Throwable root = chain.get(chain.size() - 1);
        String kind = root.getClass().getSimpleName();
        String where = (words + Arrays.toString(root.getStackTrace())).toLowerCase(Locale.ROOT);
        String suspects = where.contains("jaas") || where.contains("login")
                ? "sasl.jaas.config"
                : where.contains("ssl") ? "the ssl properties, and the files that they name," : "the properties";
        return new ExplainedIOException(
                Message.of("Kafka's client cannot be set up ({}). Check {} in {}", kind, suspects, KAFKA_CONFIG));
    }

    static IOException explain(KafkaTopic topic, Throwable failure) {
        List<Throwable> chain = chain(failure);
        for (Throwable link : chain) {
            if (link instanceof UnknownTopicOrPartitionException) {
                return new IOException("there is no such topic. Check its name, or create it");
            }
            if (link instanceof RetriableException || link instanceof TimeoutException) {
                return new NoAnswerException(topic);
            }
            if (link instanceof AuthenticationException) {
                return new ExplainedIOException(
                        Message.of("authentication failed ({}). Check {}", words(topic, link), KAFKA_CONFIG));
            }
            if (link instanceof AuthorizationException) {
                return new IOException(
                        "the broker denies access (" + words(topic, link) + "). Have that right granted");
            }
            if (link instanceof ProducerFencedException || link instanceof InvalidProducerEpochException) {
                return new IOException("the broker has ended this run's transaction, because it took too long or"
                        + " because a copy of the run's directory is in use. Stop any copy, and run it again");
            }
        }
        Throwable root = chain.get(chain.size() - 1);
        return new IOException(
                "Kafka's client failed with " + root.getClass().getSimpleName() + " (" + words(topic, root) + ")");
    }

    /** A failure's message on one line, with the values of the topic's properties masked. */
    private static String words(KafkaTopic topic, Throwable failure) {
        List<String> hidden = new ArrayList<>();
        for (String value : topic.properties().values()) {
            hidden.add(value.strip());
            QUOTED.matcher(value).results().forEach(quoted -> hidden.add(quoted.group(1)));
        }
        hidden.removeIf(value -> value.length() < LEAST_HIDDEN_CHARACTERS);
        hidden.sort(Comparator.comparingInt(String::length).reversed());
        String words = String.valueOf(failure.getMessage());
        for (String value : hidden) {
            words = words.replace(value, "***");
        }
        return words.replaceAll("\\s+", " ");
    }

    private static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    }
}
