package io.millrace.connectors.internal.file;

import io.millrace.connectors.input.ByteSource;
import java.io.InputStream;

/** A live stream that is already open, such as standard input. */
public record StreamSource(String name, InputStream open) implements ByteSource {
    @Override
    public boolean isLive() {
        return true;
    }
}
