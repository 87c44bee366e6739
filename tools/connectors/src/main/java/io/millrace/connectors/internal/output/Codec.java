package io.millrace.connectors.internal.output;

import com.github.luben.zstd.Zstd;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** A compression whose members can be laid end to end, and are then read as one text. */
public enum Codec {
    GZIP {
        @Override
        void addMember(byte[] text, int from, int to, OutputBuffer out) throws IOException {
            try (OutputStream member = new QuickGzip(out)) {
                member.write(text, from, to - from);
            }
        }
    },
    ZSTD {
        @Override
        void addMember(byte[] text, int from, int to, OutputBuffer out) throws IOException {
            try {
                byte[] frame = new byte[(int) Zstd.compressBound(to - from)];
                long length = Zstd.compressByteArray(frame, 0, frame.length, text, from, to - from, LEVEL, true);
                out.write(frame, 0, (int) length);
            } catch (LinkageError e) {
                String words = "Cannot write zstd, whose native library does not load here ({}). Name a .gz file.";
                throw new OutputException(Message.of(words, e.toString()), e);
            }
        }
    };

    /** zstd's default, and the last of gzip's fast levels. */
    private static final int LEVEL = 3;

    abstract void addMember(byte[] text, int from, int to, OutputBuffer out) throws IOException;

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 8192);
            def.setLevel(LEVEL);
        }
    }
}
