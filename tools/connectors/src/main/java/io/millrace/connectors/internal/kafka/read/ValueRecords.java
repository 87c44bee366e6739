package io.millrace.connectors.internal.kafka.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.text.LineCutter;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One record for each of Kafka's, whatever its value holds; its line is its offset. The values are handed as lines to a
 * reader of their format, one at a time, so that a broken one cannot run into the next.
 */
final class ValueRecords implements Records {
    private static final byte[] NOTHING = {};

    private final ValueFormat format;

    private Iterator<ConsumerRecord<byte[], byte[]>> source = Collections.emptyIterator();
    private LineCutter cutter;
    private byte[] value = NOTHING;
    private long offset;
    private Optional<Integer> leaderEpoch = Optional.empty();
    private @Nullable String fault;

    ValueRecords(ValueFormat format) {
        this.format = format;
        cutter = new LineCutter(format.lines());
    }

    /** Goes on with these records. */
    ValueRecords over(List<ConsumerRecord<byte[], byte[]>> records) {
        source = records.iterator();
        return this;
    }

    @Override
    public boolean next() {
        if (!source.hasNext()) {
            return false;
        }
        ConsumerRecord<byte[], byte[]> record = source.next();
        offset = record.offset();
        leaderEpoch = record.leaderEpoch();
        value = Objects.requireNonNullElse(record.value(), NOTHING);
        fault = record.value() == null ? "is a tombstone, with no value" : cut();
        return true;
    }

    Optional<Integer> leaderEpoch() {
        return leaderEpoch;
    }

    private @Nullable String cut() {
        if (value.length >= Records.MAX_RECORD_BYTES) {
            return "is longer than the limit of " + (Records.MAX_RECORD_BYTES >> 20) + " MiB";
        }
        byte[] line = format.line(value);
        if (line == null) {
            return "has more than one line";
        }
        if (!cutter.cut(line, 0, line.length)) {
            return "is empty";
        }
        String found = cutter.fault();
        boolean isJson = format.lines().isJson();
        if (isJson && found == null && !cutter.cells().text().equals(new String(line, UTF_8).strip())) {
            found = "has more than one JSON object or array, or text around it. Send each row as a value of its own";
        }
        if (isJson && found != null) {
            // What is left of the line would be taken for the next value.
            cutter = new LineCutter(format.lines());
        }
        return found;
    }

    @Override
    public byte[] bytes() {
        return cutter.cells().bytes();
    }

    @Override
    public int cells() {
        return fault == null ? cutter.cells().cells() : 0;
    }

    @Override
    public int start(int cell) {
        return cutter.cells().start(cell);
    }

    @Override
    public int end(int cell) {
        return cutter.cells().end(cell);
    }

    @Override
    public @Nullable String fault() {
        return fault;
    }

    @Override
    public long line() {
        return offset;
    }

    @Override
    public String text() {
        return new String(value, UTF_8);
    }
}
