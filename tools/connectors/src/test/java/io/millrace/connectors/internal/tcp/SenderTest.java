package io.millrace.connectors.internal.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SenderTest {
    @Test
    void linesAreTheSameHoweverTheBytesArrive() {
        Random random = new Random(1);
        List<String> pieces =
                List.of("\n", "\r", "\r\n", "a,1", "é", " ", "\"", "x".repeat(LinePort.MAX_LINE_BYTES / 2));
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(25, 0, pieces.size()).forEach(piece -> text.append(pieces.get(piece)));
            assertThat(cut(text.toString(), random)).isEqualTo(model(text.toString()));
        }
    }

    @Test
    void aLineMayHaveExactlyTheLimit() {
        String longest = "x".repeat(LinePort.MAX_LINE_BYTES);
        assertThat(cut(longest + "\n" + longest + "x\nlast\n", new Random(2)))
                .containsExactly("1 " + longest, "2 long", "3 last");
    }

    private static List<String> model(String text) {
        List<String> lines = new ArrayList<>();
        String[] parts = text.split("\r\n|\r|\n", -1);
        for (int i = 0; i < parts.length; i++) {
            if (parts[i].getBytes(UTF_8).length > LinePort.MAX_LINE_BYTES) {
                lines.add((i + 1) + " long");
            } else if (!parts[i].isBlank()) {
                lines.add((i + 1) + " " + (i == parts.length - 1 ? "cut" : parts[i]));
            }
        }
        return lines;
    }

    private static List<String> cut(String text, Random random) {
        Sender sender = new Sender(
                inPieces(UTF_8.encode(text), random), new Peer(InetSocketAddress.createUnresolved("127.0.0.1", 1)));
        List<String> lines = new ArrayList<>();
        boolean open = true;
        while (open) {
            open = sender.read();
            for (SenderLine line = sender.next(); line != null; line = sender.next()) {
                String fault = line.fault();
                lines.add(
                        line.number() + " " + (fault == null ? line.text() : fault.contains("limit") ? "long" : "cut"));
            }
        }
        return lines;
    }

    private static ReadableByteChannel inPieces(ByteBuffer bytes, Random random) {
        return new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) {
                if (!bytes.hasRemaining()) {
                    return -1;
                }
                int wanted = random.nextInt(4) == 0 ? random.nextInt(20_000) : random.nextInt(3);
                byte[] piece = new byte[Math.min(wanted, Math.min(into.remaining(), bytes.remaining()))];
                bytes.get(piece);
                into.put(piece);
                return piece.length;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}
