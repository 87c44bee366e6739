package io.millrace.connectors.internal.tcp;

/** Is told of a port's senders as they come and go, on the thread that reads the port. */
public interface PeerListener {
    /** Tells no one. */
    PeerListener NONE = new PeerListener() {
        @Override
        public void connected(Peer peer) {}

        @Override
        public void disconnected(Peer peer) {}
    };

    void connected(Peer peer);

    /** A last line that was cut off may still follow. */
    void disconnected(Peer peer);
}
