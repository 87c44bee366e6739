package io.millrace.connectors.internal.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.LayoutException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaTopicTest {
    @Test
    void aTopicThatIsNamedTwiceAsAnInputIsRefused() throws IOException {
        try (ServerSocket broker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "kafka://127.0.0.1:" + broker.getLocalPort() + "/trades";
            RowInput.Builder twice = RowInput.builder()
                    .from(address)
                    .kafkaConfig(Map.of("client.id", "a"))
                    .from(address);

            assertThatThrownBy(twice::open).isInstanceOf(LayoutException.class).hasMessageContaining("only once");
        }
    }
}
