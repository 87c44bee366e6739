package io.millrace.connectors.internal.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.stream.Waiting;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines of all senders to a listening socket. They are read in rounds, in which each sender that has something gets
 * one turn. It has no thread and no queue: it reads only when asked for a line, so while its caller is held up, TCP
 * holds the senders back. One thread at a time uses it.
 */
final class LinePort implements Closeable {
    /** The most senders at once. */
    static final int MAX_SENDERS = 256;

    /** The most bytes of a line, without its line break. */
    static final int MAX_LINE_BYTES = 64 * 1024;

    private static final long WAKE_MILLIS = 50;
    private static final String FULL = MAX_SENDERS + " senders are connected, which is the limit."
            + " Close one, or send several feeds over one connection";

    private final ServerSocketChannel socket;
    private final Selector selector;
    private final Deque<SelectionKey> round = new ArrayDeque<>();
    private final Consumer<SelectionKey> joinRound = round::add;
    private @Nullable Sender inTurn;
    private PeerListener listener = new PeerListener() {};
    private int senders;

    /** Takes over a bound socket. */
    LinePort(ServerSocketChannel socket) throws IOException {
        this.socket = socket;
        socket.configureBlocking(false);
        selector = Selector.open();
        socket.register(selector, SelectionKey.OP_ACCEPT);
    }

    /**
     * Waits for a line. A sender that is turned away is told of as one with a fault.
     *
     * @param waiting is called before each round, so that no sender can put it off with a flood that has no lines
     */
    SenderLine await(Waiting waiting) throws IOException {
        boolean silent = false;
        while (true) {
            SenderLine line = nextOfRound();
            if (line != null) {
                return line;
            }
            waiting.beforeWait(silent);
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("the thread was interrupted");
            }
            silent = selector.select(joinRound, WAKE_MILLIS) == 0;
        }
    }

    /** Tells a listener of the senders that are connected or waiting to be, and from now on of each that comes or goes. */
    void watch(PeerListener newListener) throws IOException {
        listener = newListener;
        for (SelectionKey key : selector.keys()) {
            if (key.attachment() instanceof Sender sender && sender.peer.connected) {
                listener.connected(sender.peer);
            }
        }
        for (SocketChannel channel; senders < MAX_SENDERS / 2 && (channel = socket.accept()) != null; ) {
            admit(channel);
        }
    }

    /** The next line that the sender in turn has at hand, or null if it has none. */
    @Nullable
    SenderLine nextOfTurn() {
        return inTurn == null ? null : inTurn.next();
    }

    private @Nullable SenderLine nextOfRound() throws IOException {
        SenderLine line = nextOfTurn();
        while (line == null && !round.isEmpty()) {
            SelectionKey key = round.remove();
            if (key.attachment() instanceof Sender sender) {
                inTurn = sender;
                if (!sender.read()) {
                    key.channel().close();
                    senders--;
                    sender.peer.connected = false;
                    listener.disconnected(sender.peer);
                }
                line = sender.next();
            } else if (round.isEmpty()) {
                line = accept();
            } else {
                // Senders that have left give up their places first.
                round.add(key);
            }
        }
        return line;
    }

    /** Takes one a round, so that a burst of short connections is read as it is taken, and does not reach the limit. */
    private @Nullable SenderLine accept() throws IOException {
        SocketChannel channel = socket.accept();
        return channel == null ? null : admit(channel);
    }

    /** Returns the line that tells of a sender who is turned away. */
    private @Nullable SenderLine admit(SocketChannel channel) throws IOException {
        Peer peer = new Peer((InetSocketAddress) channel.socket().getRemoteSocketAddress());
        if (senders == MAX_SENDERS) {
            turnAway(channel);
            return new SenderLine(peer).set(new byte[0], 0, 0, 1, "and all after it were refused: " + FULL);
        }
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Sender(channel, peer));
        senders++;
        // A machine that vanishes would otherwise keep its place for good.
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        peer.connected = true;
        listener.connected(peer);
        return null;
    }

    private static void turnAway(SocketChannel channel) {
        try (channel) {
            channel.write(UTF_8.encode("millrace: " + FULL + ".\n"));
        } catch (IOException gone) {
            // It has left already, and the refusal is still reported on this side.
        }
    }

    /** Stops listening, and disconnects the senders. */
    @Override
    public void close() throws IOException {
        try (socket;
                selector) {
            if (selector.isOpen()) {
                for (SelectionKey key : List.copyOf(selector.keys())) {
                    key.channel().close();
                }
            }
        }
    }
}
