package io.millrace.parquet.internal.read;

import java.io.ByteArrayInputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parses Parquet's metadata. Unlike the library's own helpers, it lets no damaged length claim more memory than the bytes could fill. */
final class Thrift {
    private Thrift() {}

    /** Fills a structure from the start of some bytes, and returns where it ends. */
    static int read(TBase<?, ?> into, byte[] bytes, int from, int to) throws FormatException {
        try {
            ByteArrayInputStream in = new ByteArrayInputStream(bytes, from, to - from);
            TConfiguration limits = new TConfiguration();
            limits.setMaxMessageSize(Integer.MAX_VALUE);
            into.read(new TCompactProtocol(new TIOStreamTransport(limits, in), to - from, to - from));
            return to - in.available();
        } catch (TException | RuntimeException | StackOverflowError e) {
            // Thrift passes over unknown fields by recursion, however deep they claim to be.
            throw new FormatException("the metadata cannot be parsed", e);
        }
    }
}
