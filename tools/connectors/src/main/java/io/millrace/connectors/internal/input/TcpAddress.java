package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.tcp.Port;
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

/** Reads {@code tcp://HOST:PORT}, and listens there. */
final class TcpAddress {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_PORT = 65_535;

    /** Room for all senders to connect at once, as they do after a restart. */
    private static final int BACKLOG = 4 * Port.MAX_SENDERS;

    private static final Pattern ADDRESS =
            Pattern.compile("tcp://(?:(?:\\[(?<six>[\\w:.%]+)]|(?<host>[\\w.-]+))?:)?(?<port>\\d{1,5})/?");

    private TcpAddress() {}

    static Input.Tcp parse(String argument) {
        Matcher parts = ADDRESS.matcher(argument);
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > MAX_PORT) {
            throw new LayoutException(
                    "{}",
                    "'" + argument + "' is no address to listen on. Write tcp://PORT or"
                            + " tcp://HOST:PORT, with a port up to " + MAX_PORT + ", as in tcp://9000.");
        }
        String host = parts.group("six") != null ? parts.group("six") : parts.group("host");
        return new Input.Tcp(InetSocketAddress.createUnresolved(
                host == null ? LOOPBACK : host, Integer.parseInt(parts.group("port"))));
    }

    static Input.Listening listen(Input.Tcp input) {
        try {
            InetSocketAddress wanted = input.address();
            InetAddress host =
                    wanted.isUnresolved() ? InetAddress.getByName(wanted.getHostString()) : wanted.getAddress();
            ServerSocketChannel socket = host instanceof Inet4Address
                    ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                    : ServerSocketChannel.open();
            try {
                return new Input.Listening(
                        input.name(), socket.bind(new InetSocketAddress(host, wanted.getPort()), BACKLOG));
            } catch (IOException | RuntimeException e) {
                socket.close();
                throw e;
            }
        } catch (IOException | UnsupportedAddressTypeException e) {
            throw new InputException("{}", "Cannot listen on " + input.name() + ": " + obstacle(e) + ".");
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
