package io.millrace.connectors.internal.stream;

import com.github.luben.zstd.ZstdIOException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** Recognises compressed bytes by how they start, whatever their file is called. */
public final class Compression {
    private Compression() {}

    /** The bytes of a stream, decompressed if they are gzip or zstd. Waits for the first four. */
    public static InputStream undo(InputStream raw) throws IOException {
        Peeked start = Peeked.of(raw);
        try {
            if (start.matches(GzipCompressorInputStream::matches)) {
                return explained(new WholeGzipStream(new WholeGzipStream.CompressedBytes(start.stream())));
            }
            return start.matches(ZstdUtils::matches)
                    ? explained(new ZstdCompressorInputStream(start.stream()))
                    : start.stream();
        } catch (IOException e) {
            throw explain(e);
        } catch (LinkageError e) {
            throw new IOException(
                    "it is zstd, whose native library does not load here (" + e.getMessage()
                            + "). Pipe it through zstd -dc",
                    e);
        }
    }

    private static InputStream explained(InputStream decompressed) {
        return new ProxyInputStream(decompressed) {
            @Override
            protected void handleIOException(IOException e) throws IOException {
                throw explain(e);
            }
        };
    }

    /** Puts a decompressor's failure in a user's words. That of the file or pipe stays as it is. */
    private static IOException explain(IOException failure) {
        String reason = String.valueOf(failure.getMessage());
        boolean isZstd = failure instanceof ZstdIOException;
        if (isZstd && reason.contains("too much memory")) {
            return new IOException(
                    "the zstd data needs a window of more than 128 MiB. Pipe it through zstd -dc --long=31", failure);
        }
        if (!isZstd && !(failure instanceof EOFException || failure instanceof ZipException)) {
            return failure;
        }
        String fault = failure instanceof EOFException || reason.contains("Truncated")
                ? "cut short"
                : "damaged (" + reason + ")";
        return new IOException(
                "the " + (isZstd ? "zstd" : "gzip") + " data is " + fault + ". Get a whole copy", failure);
    }
}
