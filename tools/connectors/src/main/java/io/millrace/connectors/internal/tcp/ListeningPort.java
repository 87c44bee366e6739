package io.millrace.connectors.internal.tcp;

import io.millrace.connectors.input.InputSource;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** A port that senders of lines can already connect to. It is closed with its reader. */
public record ListeningPort(String name, ServerSocketChannel socket) implements InputSource {
    /** Where it listens, with the port that the system chose if 0 was asked for. */
    public InetSocketAddress address() {
        return (InetSocketAddress) socket.socket().getLocalSocketAddress();
    }

    /** The same, as {@code tcp://HOST:PORT}. */
    public String url() {
        return new TcpAddress(address()).name();
    }

    @Override
    public boolean isLive() {
        return true;
    }
}
