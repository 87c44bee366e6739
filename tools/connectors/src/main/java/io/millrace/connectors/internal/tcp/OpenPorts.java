package io.millrace.connectors.internal.tcp;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.diagnostic.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** Listens on all of a job's ports before any is waited on, since a feed may connect to each before it sends to one. */
public final class OpenPorts {
    private final List<ListeningPort> opened = new ArrayList<>();

    /** Listens on a port, and gives its address to {@code listening}. The reader that opens the result closes it. */
    public InputSource listen(TcpAddress tcp, Consumer<String> listening, Consumer<Message> exposed) {
        if (tcp.address().getPort() != 0
                && opened.stream().anyMatch(port -> port.name().equals(tcp.name()))) {
            throw new LayoutException("{} is named twice. Give each input a port of its own.", tcp.name());
        }
        ListeningPort port = tcp.listen();
        opened.add(port);
        listening.accept(port.url());
        if (!port.address().getAddress().isLoopbackAddress()) {
            exposed.accept(
                    Message.of("Whoever can reach {} can send rows: it has no password or encryption.", port.url()));
        }
        return port;
    }

    /** Lets go of the ports of a job that could not start. */
    public void closeAfter(RuntimeException failure) {
        opened.forEach(port -> IOUtils.closeQuietly(port.socket(), failure::addSuppressed));
    }
}
