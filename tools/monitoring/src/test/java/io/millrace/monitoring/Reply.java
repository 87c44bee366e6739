package io.millrace.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/** A server's answer to a GET. */
record Reply(int status, String body) {
    static Reply get(StatusServer server, String target) {
        return get(server, target, "localhost");
    }

    /** Over a bare socket, since the JDK's clients do not let one choose the Host header. */
    static Reply get(StatusServer server, String target, String host) {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.address().port())) {
            socket.getOutputStream()
                    .write(("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
