package io.millrace.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShortTextTest {
    @Test
    void itTakesShortAsciiAloneAndGivesItsBytesPaddedWithZeroes() {
        Random random = new Random(1);
        ShortText text = new ShortText();
        for (int trial = 0; trial < 20_000; trial++) {
            int offset = random.nextInt(3);
            int length = random.nextInt(19);
            byte[] bytes = new byte[offset + length + random.nextInt(3)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (random.nextInt(20) == 0 ? -128 * random.nextInt(2) : 1 + random.nextInt(127));
            }
            String chars = new String(bytes, offset, length, StandardCharsets.ISO_8859_1);
            boolean expected = length >= 1
                    && length <= 16
                    && IntStream.range(offset, offset + length).allMatch(i -> bytes[i] > 0);
            assertThat(text.read(chars, length)).as(chars).isEqualTo(expected);
            if (length < 1 || length > ShortText.MOST_BYTES) {
                continue;
            }
            long first = ShortText.first(bytes, offset, length);
            long second = ShortText.second(bytes, offset, length);
            assertThat(ShortText.isAscii(first, second, length)).as(chars).isEqualTo(expected);
            if (expected) {
                ByteBuffer padded =
                        ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN).put(bytes, offset, length);
                assertThat(new long[] {text.first, text.second, first, second})
                        .as(chars)
                        .containsExactly(padded.getLong(0), padded.getLong(8), padded.getLong(0), padded.getLong(8));
            }
        }
    }
}
