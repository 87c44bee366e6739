package io.millrace.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TextPoolTest {
    @Test
    void readingATextOfAnyLengthChangesNoByteAroundIt() {
        TextPool pool = new TextPool();
        for (int length = 0; length <= 40; length++) {
            byte[] expected = new byte[3 + length + length % 2];
            Arrays.fill(expected, (byte) 1);
            byte[] into = expected.clone();
            for (int i = 0; i < length; i++) {
                expected[3 + i] = (byte) (i % 2 == 0 ? 'A' + i : -1 - i);
            }

            assertThat(pool.read(pool.add(expected, 3, length), into, 3)).isEqualTo(length);
            assertThat(into).isEqualTo(expected);
        }
    }
}
