package io.millrace.connectors.internal.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PortTest {
    private final ServerSocketChannel socket =
            ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
    private final LinePort port = new LinePort(socket);
    private final List<Closeable> opened = new ArrayList<>(List.of(port));

    PortTest() throws IOException {}

    @AfterEach
    void closeAll() throws IOException {
        for (Closeable each : opened) {
            each.close();
        }
    }

    private SocketChannel connect(String text) throws IOException {
        SocketChannel sender = SocketChannel.open(socket.getLocalAddress());
        opened.add(sender);
        sender.write(UTF_8.encode(text));
        return sender;
    }

    private SenderLine next() throws IOException {
        return port.await(silent -> {});
    }

    @Test
    void aFloodIsHeldBackLosesNothingAndLeavesOthersTheirTurns() throws IOException {
        SocketChannel flood = connect("flood\n");
        assertThat(next().text()).isEqualTo("flood");
        SocketChannel quiet = connect("quiet\n");
        assertThat(next().text()).isEqualTo("quiet");

        flood.configureBlocking(false);
        ByteBuffer block = UTF_8.encode("1234567\n".repeat(8192));
        long sentBytes = 0;
        for (int count = 1; count > 0; sentBytes += count) {
            count = flood.write(block.hasRemaining() ? block : block.rewind());
            assertThat(sentBytes).as("bytes taken with nobody asking for lines").isLessThan(64L << 20);
        }
        quiet.write(UTF_8.encode("quiet\n"));

        List<String> lines = new ArrayList<>();
        while (lines.size() < sentBytes / 8 + 1) {
            lines.add(next().text());
        }
        assertThat(lines.indexOf("quiet")).isBetween(0, lines.size() / 2);
        assertThat(Collections.frequency(lines, "1234567")).isEqualTo(lines.size() - 1);
    }

    @Test
    void theSenderPastTheLimitIsToldAndAFreedPlaceIsTakenAgain() throws IOException {
        SocketChannel first = connect("in\n");
        next();
        for (int i = 1; i < LinePort.MAX_SENDERS; i++) {
            connect("in\n");
            assertThat(next().text()).isEqualTo("in");
        }
        SocketChannel refused = connect("");
        SenderLine refusal = next();
        assertThat(refusal.fault()).contains("256 senders", "limit");
        assertThat(refusal.peer().name).endsWith(":" + refused.socket().getLocalPort());
        assertThat(new String(refused.socket().getInputStream().readAllBytes(), UTF_8))
                .startsWith("millrace: 256 senders are connected");

        first.write(UTF_8.encode("bye"));
        first.close();
        assertThat(next().fault()).contains("cut off");
        connect("again\n");
        assertThat(next().text()).isEqualTo("again");
    }

    @Test
    void aBurstOfShortConnectionsDoesNotReachTheLimit() throws IOException {
        int count = LinePort.MAX_SENDERS + 50;
        for (int i = 0; i < count; i++) {
            connect("row\n").close();
        }
        for (int i = 0; i < count; i++) {
            assertThat(next().text()).isEqualTo("row");
        }
    }

    @Test
    void aResetConnectionEndsOnlyItself() throws IOException {
        SocketChannel broken = connect("one\ntw");
        assertThat(next().text()).isEqualTo("one");
        broken.socket().setSoLinger(true, 0);
        broken.close();
        assertThat(next().fault()).contains("cut off");
        connect("three\n");
        assertThat(next().text()).isEqualTo("three");
    }
}
