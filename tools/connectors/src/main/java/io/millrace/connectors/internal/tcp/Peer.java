package io.millrace.connectors.internal.tcp;

import java.net.InetSocketAddress;

/** Who sent a line. Each connection is a peer of its own, also where an address comes back. */
public final class Peer {
    private final String name;
    private boolean connected;

    Peer(InetSocketAddress address) {
        name = spell(address);
    }

    /** As in {@code 127.0.0.1:9000} and {@code [::1]:9000}. It looks up no name. */
    public static String spell(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    /** False once it has disconnected, and for one that was turned away. */
    public boolean isConnected() {
        return connected;
    }

    void setConnected(boolean now) {
        connected = now;
    }

    /** Its address and port. */
    public String name() {
        return name;
    }
}
