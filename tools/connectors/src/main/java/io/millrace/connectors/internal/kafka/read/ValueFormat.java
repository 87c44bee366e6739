package io.millrace.connectors.internal.kafka.read;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.text.LineFormat;
import io.millrace.connectors.spelling.ReadOption;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a topic's values are: JSON objects if most of a sample look like them, and else lines of CSV. */
record ValueFormat(LineFormat lines, boolean isJson) {
    static ValueFormat of(InputSource input, List<byte[]> sample, ColumnHints hints) throws IOException {
        List<String> texts = sample.stream()
                .map(value -> new String(value, UTF_8).strip())
                .filter(LineFormat::canBeJudged)
                .toList();
        boolean isJson = 2 * texts.stream().filter(ValueFormat::isObject).count() > texts.size();
        if (!isJson && !sample.isEmpty() && hints.leading().isEmpty()) {
            throw new LayoutException(
                    "The values of {} are no JSON objects, and a topic has no header. For CSV, name the columns, as in {}.",
                    input.name(),
                    ReadOption.COLUMNS.to("time,symbol,price,size"));
        }
        ByteArrayOutputStream judged = new ByteArrayOutputStream();
        for (String text : texts) {
            if (isObject(text) == isJson) {
                judged.writeBytes((text.replaceAll("[\r\n]", " ") + "\n").getBytes(UTF_8));
            }
        }
        return new ValueFormat(LineFormat.of(judged.toByteArray(), hints), isJson);
    }

    private static boolean isObject(String text) {
        return text.startsWith("{") && text.endsWith("}");
    }

    /** A value as one line with no line break, or null if it is several lines of CSV. */
    byte @Nullable [] line(byte[] value) {
        int length = value.length;
        while (length > 0 && isLineBreak(value[length - 1])) {
            length--;
        }
        byte[] line = Arrays.copyOf(value, length);
        for (int i = 0; i < length; i++) {
            if (isLineBreak(line[i])) {
                if (!isJson) {
                    return null;
                }
                line[i] = ' ';
            }
        }
        return line;
    }
}
