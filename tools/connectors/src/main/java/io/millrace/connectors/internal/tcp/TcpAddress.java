package io.millrace.connectors.internal.tcp;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A port on which Millrace is to listen for senders of lines. */
public record TcpAddress(InetSocketAddress address) implements InputSource {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_PORT = 65_535;

    /** Room for all senders to connect at once, as they do after a restart. */
    private static final int BACKLOG = 4 * LinePort.MAX_SENDERS;

    private static final Pattern ADDRESS =
            Pattern.compile("tcp://(?:(?:\\[(?<six>[\\w:.%]+)]|(?<host>[\\w.-]+))?:)?(?<port>\\d{1,5})/?");

    @Override
    public String name() {
        return "tcp://" + Peer.spell(address);
    }

    @Override
    public boolean isLive() {
        return true;
    }

    public static TcpAddress parse(String argument) {
        Matcher parts = ADDRESS.matcher(argument);
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > MAX_PORT) {
            throw new LayoutException(
                    "'{}' is no address to listen on. Write tcp://PORT or tcp://HOST:PORT, with a port up to {}, as in tcp://9000.",
                    argument,
                    MAX_PORT);
        }
        String host = parts.group("six") != null ? parts.group("six") : parts.group("host");
        return new TcpAddress(InetSocketAddress.createUnresolved(
                host == null ? LOOPBACK : host, Integer.parseInt(parts.group("port"))));
    }

    /** Senders can connect as soon as this returns. */
    public ListeningPort listen() {
        try {

            InetAddress host =
                    address.isUnresolved() ? InetAddress.getByName(address.getHostString()) : address.getAddress();
            ServerSocketChannel socket = host instanceof Inet4Address
                    ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                    : ServerSocketChannel.open();
            try {
                return new ListeningPort(name(), socket.bind(new InetSocketAddress(host, address.getPort()), BACKLOG));
            } catch (IOException | RuntimeException e) {
                socket.close();
                throw e;
            }
        } catch (IOException | UnsupportedAddressTypeException e) {
            throw new InputException("Cannot listen on {}: {}.", name(), obstacle(e));
        }
    }

    /** Java tells the causes apart only by the system's words for them. */
    private static String obstacle(Exception cause) {
        String reason = Objects.requireNonNullElse(cause.getMessage(), "this kind of address is not supported here");
        if (reason.contains("in use")) {
            return "the port is in use. Stop the program that has it, or choose another port";
        }
        if (reason.contains("denied")) {
            return "permission is denied. Choose a port above 1023";
        }
        return (cause instanceof UnknownHostException ? "the host is unknown" : reason)
                + ". Millrace listens and senders connect to it, so name an address of this machine, or only a port";
    }
}
