package io.millrace.connectors.internal.kafka.read;

import static io.millrace.connectors.internal.kafka.read.KafkaPosition.MAX_PARTITIONS;
import static io.millrace.connectors.internal.kafka.read.KafkaPosition.NO_END;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.internal.kafka.read.KafkaPosition.Span;
import io.millrace.extension.LanePosition;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KafkaPositionTest {
    /** As the first release wrote it. Never replace it. */
    private static final String VERSION_1 =
            "4d524b5001000000070000000000000009000000000000000300010000f2052a0100ffffffffffff0200040000000000ffffffffffff";

    @Test
    void aPositionOfVersion1IsReadWithNoEpoch() {
        assertThat(KafkaPosition.read(ByteBuffer.wrap(HexFormat.of().parseHex(VERSION_1))))
                .isEqualTo(new KafkaPosition(
                        new UUID(7, 9),
                        3,
                        new Span(5_000_000_000L, NO_END),
                        Map.of(2, new Span(4, NO_END)),
                        Optional.empty(),
                        true));
    }

    @Test
    void theLargestPositionFitsALaneAndIsReadBack() {
        Map<Integer, Span> carried = IntStream.range(1, MAX_PARTITIONS)
                .boxed()
                .collect(Collectors.toMap(i -> i, i -> new Span(i, NO_END - i)));
        KafkaPosition position =
                new KafkaPosition(new UUID(7, 9), MAX_PARTITIONS, new Span(1, 2), carried, Optional.of(0), false);
        ByteBuffer bytes = ByteBuffer.allocate(LanePosition.MAX_BYTES);

        position.write(bytes);

        assertThat(KafkaPosition.read(bytes.flip())).isEqualTo(position);
    }
}
