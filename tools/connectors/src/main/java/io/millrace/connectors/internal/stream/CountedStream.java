package io.millrace.connectors.internal.stream;

import java.io.InputStream;
import java.util.function.LongConsumer;
import org.apache.commons.io.input.ProxyInputStream;

/** Tells a listener how many bytes each read gives, on the thread that reads. */
public final class CountedStream extends ProxyInputStream {
    private final LongConsumer listener;

    public CountedStream(InputStream in, LongConsumer listener) {
        super(in);
        this.listener = listener;
    }

    @Override
    protected void afterRead(int count) {
        listener.accept(Math.max(count, 0));
    }
}
