package io.millrace.monitoring;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a {@link StatusServer} listens.
 *
 * @param host a name or address of this machine as a URL spells it, so with brackets around an IPv6 address
 * @param port the port, or 0 for any free one
 */
public record HttpAddress(String host, int port) {
    /** The setting by which messages name this address. */
    public static final Setting SETTING = new Setting("http", "HttpAddress");

    private static final Pattern SPELLING = Pattern.compile("(?:([\\w.-]+|\\[[\\w:.%]+])?:)?(\\d{1,5})");
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_PORT = 65_535;

    /** A port that only this machine can reach. */
    public static HttpAddress loopback(int port) {
        return new HttpAddress(LOOPBACK, port);
    }

    /**
     * Reads {@code [HOST:]PORT}. A port alone is on loopback. The host is not looked up.
     *
     * @throws IllegalArgumentException if the text has another form
     */
    public static HttpAddress parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw new IllegalArgumentException("'" + text + "' is no address; write a port from 0 to " + MAX_PORT
                    + ", or a host and a port, as in 9400 or localhost:9400");
        }
        return new HttpAddress(Objects.requireNonNullElse(parts.group(1), LOOPBACK), Integer.parseInt(parts.group(2)));
    }

    /**
     * A warning for the user, if other machines may be able to reach this address.
     *
     * @throws IllegalArgumentException if the host is unknown
     */
    public Optional<Diagnostic> warning() {
        Message exposed = Message.of(
                "Whoever can reach {} can see this job's results and state: it has no authentication or encryption.",
                url());
        return resolve().getAddress().isLoopbackAddress()
                ? Optional.empty()
                : Optional.of(Diagnostic.of(Diagnostic.Kind.EXPOSED, "", exposed));
    }

    /** The status page's URL, such as {@code http://127.0.0.1:8080/}. */
    public String url() {
        return "http://" + this + "/";
    }

    InetSocketAddress resolve() {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("The status page's host '" + host
                    + "' is unknown. Give a name or address of this machine, or only a port.");
        }
        return address;
    }

    /** {@code HOST:PORT}, which {@link #parse} reads. */
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
