package io.millrace.connectors.internal.tcp;

/** Is told of a port's senders as they come and go, on the thread that reads the port. */
interface PeerListener {

    default void connected(Peer peer) {}

    /** A last line that was cut off may still follow. */
    default void disconnected(Peer peer) {}
}
