package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.tcp.Peer;
import io.millrace.diagnostic.Diagnostic;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Where rows come from: a file, a pipe, a port, a topic, or the directory of an earlier run. Making one opens nothing. */
public sealed interface Input {
    /**
     * An input as the command line names it: {@code -} for standard input, an address, and otherwise a path.
     *
     * @throws LayoutException if it is neither a known address nor a path
     * @throws InputException if there is nothing at the path
     */
    static Input parse(String argument) {
        if (argument.equals("-")) {
            return new Stream("stdin", System.in);
        }
        if (argument.startsWith("tcp://")) {
            return TcpAddress.parse(argument);
        }
        if (KafkaTopic.isAddress(argument)) {
            return Kafka.parse(argument);
        }
        if (isAddress(argument)) {
            throw new LayoutException(
                    "{}",
                    "'" + argument + "' is an address of an unknown kind. Give a file, - for standard input,"
                            + " tcp://HOST:PORT, kafka://HOST:PORT/TOPIC,"
                            + " or the directory of an earlier run.");
        }
        return of(pathOf(argument));
    }

    /** Whether an argument starts with a scheme, as {@code tcp://9000} does. */
    static boolean isAddress(String argument) {
        return Pattern.matches("[a-zA-Z][a-zA-Z0-9+]+://.*", argument);
    }

    static Path pathOf(String argument) {
        try {
            return Path.of(argument);
        } catch (InvalidPathException e) {
            throw new LayoutException("'{}' is no path: {}.", argument, e.getReason());
        }
    }

    /**
     * The file, named pipe or directory at a path.
     *
     * @throws InputException if there is none
     */
    static Input of(Path path) {
        try {
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            if (found.isDirectory()) {
                return new Run(path);
            }
            return found.isRegularFile() ? new File(path) : new Pipe(path);
        } catch (IOException e) {
            throw InputException.reading(path.toString(), e);
        }
    }

    /** What messages and rejects call it. */
    String name();

    /** Whether it can be read only once, as it arrives. */
    default boolean isLive() {
        return this instanceof Pipe || this instanceof Stream || this instanceof Tcp || this instanceof Listening;
    }

    /** Whether it may never end. */
    default boolean isEndless() {
        return this instanceof Kafka topic ? !topic.untilEnd() : isLive();
    }

    /** A file of text, however it is packed. */
    record File(Path path) implements Input {
        @Override
        public String name() {
            return path.toString();
        }
    }

    /** A named pipe or a device that gives CSV, plain or gzip. */
    record Pipe(Path path) implements Input {
        @Override
        public String name() {
            return path.toString();
        }
    }

    /** A live stream of CSV, plain or gzip. It is read on a thread of its own, and closed with its reader. */
    record Stream(String name, InputStream bytes) implements Input {}

    /** A port on which Millrace listens for senders of lines. */
    record Tcp(InetSocketAddress address) implements Input {
        @Override
        public String name() {
            return "tcp://" + Peer.spell(address);
        }

        /**
         * Listens now, and not only when a reader opens the input. Senders can connect as soon as it returns.
         *
         * @throws InputException if the port is in use, or the address is not this machine's
         */
        public Listening listen() {
            return TcpAddress.listen(this);
        }
    }

    /** A port that senders of lines can already connect to. It is closed with its reader. */
    record Listening(String name, ServerSocketChannel socket) implements Input {
        /** Where it listens, with the port that the system chose if 0 was asked for. */
        public InetSocketAddress address() {
            return (InetSocketAddress) socket.socket().getLocalSocketAddress();
        }

        /** The same, as {@code tcp://HOST:PORT}. */
        public String url() {
            return new Tcp(address()).name();
        }
    }

    /**
     * A Kafka topic whose values are JSON objects or lines of CSV, with a lane for each partition.
     *
     * @param untilEnd whether it ends at the offsets that the run saw at its first start
     */
    record Kafka(KafkaTopic topic, boolean untilEnd) implements Input {
        private static final String UNTIL_END = "?until=end";

        private static Kafka parse(String address) {
            boolean untilEnd = address.endsWith(UNTIL_END);
            try {
                return new Kafka(
                        KafkaTopic.parse(address.substring(0, address.length() - (untilEnd ? UNTIL_END.length() : 0))),
                        untilEnd);
            } catch (IllegalArgumentException e) {
                throw new LayoutException("{}", String.valueOf(e.getMessage()));
            }
        }

        /** The same, reached with these {@linkplain KafkaTopic#properties(Map) properties}. */
        public Kafka connected(Map<String, String> clientProperties, Consumer<Diagnostic> warnings) {
            return new Kafka(topic.properties(clientProperties).reportingTo(warnings), untilEnd);
        }

        @Override
        public String name() {
            return topic.toString();
        }

        @Override
        public boolean isLive() {
            return true;
        }
    }

    /** The directory of an earlier run, whose journaled rows are read like a file's. */
    record Run(Path directory) implements Input {
        @Override
        public String name() {
            return directory.toString();
        }
    }
}
