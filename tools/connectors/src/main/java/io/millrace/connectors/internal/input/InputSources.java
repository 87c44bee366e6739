package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.read.QueueSource;
import io.millrace.connectors.internal.chronicle.read.QueueTable;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.folder.Folder;
import io.millrace.connectors.internal.folder.PartitionColumn;
import io.millrace.connectors.internal.folder.PartitionedBatches;
import io.millrace.connectors.internal.folder.PartitionedTable;
import io.millrace.connectors.internal.journal.JournalSource;
import io.millrace.connectors.internal.kafka.KafkaTopic;
import io.millrace.connectors.internal.kafka.read.TopicSource;
import io.millrace.connectors.internal.kafka.read.TopicTable;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.table.BatchTable;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.internal.tcp.ListeningPort;
import io.millrace.connectors.internal.tcp.TcpAddress;
import io.millrace.connectors.internal.tcp.TcpTable;
import io.millrace.connectors.internal.text.BoundedTextTable;
import io.millrace.connectors.internal.text.LiveTextTable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the source that an argument names. */
public final class InputSources {
    private static final Pattern ADDRESS = Pattern.compile("[a-zA-Z][a-zA-Z0-9+]+://.*");

    private static @Nullable List<InputConnector> installed;

    private InputSources() {}

    /** The command's class path is fixed, so a system property names further jars. */
    private static ClassLoader loader() {
        List<URL> jars = new ArrayList<>();
        for (String jar : System.getProperty("millrace.connectors", "").split(File.pathSeparator, -1)) {
            try {
                if (!jar.isEmpty()) {
                    // A class loader would pass over a file that is no jar.
                    new JarFile(jar).close();
                    jars.add(Path.of(jar).toRealPath().toUri().toURL());
                }
            } catch (IOException e) {
                throw InputException.reading(jar + ", which millrace.connectors names", e);
            }
        }
        ClassLoader usual = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), InputConnector.class.getClassLoader());
        return jars.isEmpty() ? usual : new URLClassLoader(jars.toArray(URL[]::new), usual);
    }

    private static synchronized List<InputConnector> installed() {
        try {
            if (installed == null) {
                installed = ServiceLoader.load(InputConnector.class, loader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
            }
        } catch (ServiceConfigurationError e) {
            throw new InputException(
                    "A connector cannot be loaded ({}). Mend its entry in META-INF/services, or remove its jar.", e);
        }
        return installed;
    }

    /** The source that the first of some connectors, or else of those on the class path, has for an input. */
    public static Optional<InputSource> added(String input, List<InputConnector> connectors) {
        return Stream.concat(connectors.stream(), installed().stream())
                .flatMap(connector -> connector.sourceFor(input).stream())
                .findFirst();
    }

    /**
     * Millrace's own source for {@code -}, an address or a path.
     *
     * @throws LayoutException if it is neither a known address nor a path
     * @throws InputException if there is nothing at the path
     */
    public static InputSource parse(String argument) {
        if (argument.equals("-")) {
            return new StreamSource("stdin", System.in);
        }
        if (argument.startsWith("tcp://")) {
            return TcpAddress.parse(argument);
        }
        if (QueueAddress.isAddress(argument)) {
            return QueueSource.parse(argument, null).found();
        }
        if (KafkaTopic.isAddress(argument)) {
            return TopicSource.parse(argument);
        }
        return of(pathOf(argument)
                .orElseThrow(() -> new LayoutException(
                        "'{}' is an address of an unknown kind. Give a file, - for standard input, tcp://HOST:PORT, kafka://HOST:PORT/TOPIC, chronicle://PATH, or the directory of an earlier run.",
                        argument)));
    }

    /** The path that an argument spells, unless it is {@code -} or an address. */
    public static Optional<Path> pathOf(String argument) {
        try {
            return isPath(argument) ? Optional.of(Path.of(argument)) : Optional.empty();
        } catch (InvalidPathException e) {
            throw new LayoutException("'{}' is no path: {}.", argument, e.getReason());
        }
    }

    /**
     * The source for an argument: that of a connector, or else Millrace's own. A connector that goes by a file's ending would take {@code *.parquet} for
     * one file, so a pattern comes first, unless nothing matches it and the connector reads no file.
     */
    public static InputSource find(String argument, List<InputConnector> connectors) {
        return added(argument, connectors)
                .map(source -> isPath(argument) ? patternOr(source, Path.of(argument)) : source)
                .orElseGet(() -> parse(argument));
    }

    /** Likewise for a path, even one that is spelled {@code -}. */
    public static InputSource find(Path path, List<InputConnector> connectors) {
        return added(path.toString(), connectors)
                .map(source -> patternOr(source, path))
                .orElseGet(() -> of(path));
    }

    private static InputSource patternOr(InputSource source, Path path) {
        return Folder.at(path)
                .filter(Folder::isPattern)
                .filter(pattern -> source.path().isPresent()
                        || !pattern.list(List.of()).entries().isEmpty())
                .map(InputSource.class::cast)
                .orElse(source);
    }

    private static boolean isPath(String argument) {
        return !argument.equals("-") && !ADDRESS.matcher(argument).matches();
    }

    /** The file, named pipe, folder or run at a path, or else the pattern that it spells. */
    static InputSource of(Path path) {
        Optional<Folder> folder = Folder.at(path);
        if (folder.isPresent()) {
            return folder.get();
        }
        try {
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            return found.isDirectory() ? new JournalSource(path, "") : new FileSource(path, !found.isRegularFile());
        } catch (IOException e) {
            throw InputException.reading(path.toString(), e);
        }
    }

    /** Opens a source as far as its columns. */
    public static InputTable open(InputSource input, ReadSettings settings) {
        return open(input, List.of(), settings);
    }

    /** The same, with the columns of a file's folders. */
    static InputTable open(InputSource input, List<PartitionColumn> partitions, ReadSettings settings) {
        try {
            if (input instanceof ByteSource bytes) {
                ColumnHints hints = new ColumnHints(input, settings);
                return PartitionedTable.of(
                        input.isLive() ? LiveTextTable.open(bytes, hints) : BoundedTextTable.open(bytes, hints),
                        partitions);
            } else if (input instanceof JournalSource journal) {
                return batchTable(new JournalSource(journal.directory(), settings.source()), partitions, settings);
            } else if (input instanceof BatchSource batches) {
                return batchTable(batches, partitions, settings);
            } else if (input instanceof ListeningPort port) {
                return TcpTable.open(port, settings);
            } else if (input instanceof QueueSource queue) {
                return QueueTable.open(queue, settings);
            } else if (input instanceof TopicSource topic) {
                return TopicTable.open(topic, settings);
            }
            throw new IllegalArgumentException(input.name() + " is neither a ByteSource nor a BatchSource.");
        } catch (UnusableInputException e) {
            throw new LayoutException("Cannot read {}: {}.", input.name(), e);
        } catch (IOException e) {
            throw InputException.reading(input.name(), e);
        }
    }

    private static InputTable batchTable(BatchSource source, List<PartitionColumn> partitions, ReadSettings settings)
            throws IOException {
        return new BatchTable(partitions.isEmpty() ? source : new PartitionedBatches(source, partitions), settings);
    }
}
