package io.millrace.internal.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Test
    void encodesEveryCodePointAsTheJdkDoes() {
        int[] points = IntStream.rangeClosed(1, Character.MAX_CODE_POINT)
                .filter(point -> point < Character.MIN_SURROGATE || point > Character.MAX_SURROGATE)
                .toArray();
        String text = new String(points, 0, points.length);
        byte[] encoded = new byte[Utf8.encodedLength(text)];
        Utf8.encode(text, encoded, 0);
        assertThat(Arrays.mismatch(encoded, text.getBytes(StandardCharsets.UTF_8)))
                .isEqualTo(-1);
        assertThat(Utf8.isValid(encoded, 0, encoded.length)).isTrue();
    }

    @Test
    void nulAndHalfSurrogatePairsHaveNoLength() {
        assertThat(Stream.of("\0", "a\uD83D", "\uDE00a", "\uDE00\uD83D").map(Utf8::encodedLength))
                .containsOnly(Utf8.INVALID);
    }

    @Test
    void acceptsJustTheBytesThatTheJdkDecodes() {
        byte[] edges = HexFormat.of().parseHex("00417f808f909fa0bfc0c1c2dfe0edeff0f4f5f8ff");
        Random random = new Random(4);
        for (int i = 0; i < 200_000; i++) {
            byte[] bytes = new byte[6];
            for (int k = 0; k < bytes.length; k++) {
                bytes[k] = edges[random.nextInt(k < 2 || i % 2 == 0 ? edges.length : 9)];
            }
            byte[] part = Arrays.copyOfRange(bytes, 1, 2 + random.nextInt(5));
            String decoded = new String(part, StandardCharsets.UTF_8);
            boolean valid = Arrays.equals(decoded.getBytes(StandardCharsets.UTF_8), part) && decoded.indexOf(0) < 0;
            assertThat(Utf8.isValid(bytes, 1, part.length))
                    .as(() -> HexFormat.of().formatHex(part))
                    .isEqualTo(valid);
        }
    }

    @Test
    void findsABadByteAnywhereInALongText() {
        for (int length = 8; length <= 25; length++) {
            for (int at = 0; at < length + 2; at++) {
                for (byte bad : HexFormat.of().parseHex("0080c3ff")) {
                    byte[] bytes = new byte[length + 2];
                    Arrays.fill(bytes, (byte) (at % 2 == 0 ? 1 : 127));
                    bytes[at] = bad;
                    assertThat(Utf8.isValid(bytes, 1, length)).isEqualTo(at == 0 || at > length);
                }
            }
        }
    }
}
