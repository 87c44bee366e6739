package io.millrace.connectors.internal.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** The header {@code millrace-result}, which says which run wrote a record and the result's number in it, as in {@code 9f3a21c0-17}. */
final class ResultTag {
    private static final String KEY = "millrace-result";

    private final String prefix;

    ResultTag(UUID run) {
        prefix = run.toString().substring(0, "9f3a21c0-".length());
    }

    Header header(long number) {
        return new RecordHeader(KEY, (prefix + number).getBytes(US_ASCII));
    }

    /** Whether a record may be one of this run's results after the first so many. One without the header may be any. */
    boolean mayFollow(long results, ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(KEY);
        if (header == null || header.value() == null) {
            return true;
        }
        String text = new String(header.value(), US_ASCII);
        return text.startsWith(prefix) && Long.parseLong(text.substring(prefix.length())) > results;
    }
}
