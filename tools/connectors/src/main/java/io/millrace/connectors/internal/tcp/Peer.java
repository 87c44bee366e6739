package io.millrace.connectors.internal.tcp;

import java.net.InetSocketAddress;

/** Who sent a line. Each connection is a peer of its own, also where an address comes back. */
final class Peer {
    /** Its address and port. */
    final String name;

    /** False once it has disconnected, and for one that was turned away. */
    boolean connected;

    Peer(InetSocketAddress address) {
        name = spell(address);
    }

    /** As in {@code 127.0.0.1:9000} and {@code [::1]:9000}. It looks up no name. */
    static String spell(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
