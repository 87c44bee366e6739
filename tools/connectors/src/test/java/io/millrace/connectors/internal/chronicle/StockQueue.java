package io.millrace.connectors.internal.chronicle;

import io.millrace.internal.journal.write.ChronicleProperties;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.Wire;

/** What another program does with a queue, through Chronicle alone and with its default settings. */
public final class StockQueue {
    static {
        ChronicleProperties.set();
    }

    private StockQueue() {}

    public static ChronicleQueue open(Path queue) {
        return ChronicleQueue.singleBuilder(queue).build();
    }

    public static <T> List<T> read(Path folder, Function<Wire, T> reader) {
        try (ChronicleQueue queue = open(folder);
                ExcerptTailer tailer = queue.createTailer()) {
            return readOn(tailer, reader);
        }
    }

    public static <T> List<T> readOn(ExcerptTailer tailer, Function<Wire, T> reader) {
        List<T> all = new ArrayList<>();
        while (true) {
            try (DocumentContext document = tailer.readingDocument()) {
                if (!document.isPresent()) {
                    return all;
                }
                all.add(reader.apply(document.wire()));
            }
        }
    }

    public static Map<String, Object> fields(Wire wire) {
        return wire.readAllAsMap(String.class, Object.class, new LinkedHashMap<>());
    }

    public static void append(Path folder, List<Consumer<Wire>> documents) {
        try (ChronicleQueue queue = open(folder);
                ExcerptAppender appender = queue.createAppender()) {
            for (Consumer<Wire> writer : documents) {
                try (DocumentContext document = appender.writingDocument()) {
                    writer.accept(document.wire());
                }
            }
        }
    }

    public static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".cq4"))
                    .sorted()
                    .toList();
        }
    }

    public static void overwrite(Path file, long offset, byte[] bytes) throws IOException {
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
            out.write(ByteBuffer.wrap(bytes), offset);
        }
    }

    /** Where each document's length word lies in its file. */
    public static List<Long> offsets(Path folder) {
        return read(folder, wire -> wire.bytes().readPosition() - Integer.BYTES);
    }
}
