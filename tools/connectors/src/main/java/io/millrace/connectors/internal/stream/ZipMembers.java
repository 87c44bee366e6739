package io.millrace.connectors.internal.stream;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** The members of a zip archive, read front to back so that a pipe will do. One thread uses it. */
public final class ZipMembers implements Closeable {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** Directories, and what macOS adds. */
    private static final Pattern SYSTEM_FILES = Pattern.compile("(?s).*/|(.*/)?(__MACOSX/.*|\\._[^/]*|\\.DS_Store)");

    /** Documents and hidden files, unless they are named as data. {@code .SPX.csv} and {@code .DJI} have the rows of an index. */
    private static final Pattern PAPERS = Pattern.compile(
            "(?is)(?!.*\\.(csv|tsv|dat|jsonl?|ndjson|gz|zst)$)(.*/)?(readme|licen[cs]e|notice|copying|\\.(?-i:[a-z])(?![^/]*\\.txt$))[^/]*"
                    + "|.*\\.(md|pdf|html?|docx?|md5|sha\\d*|checksum)");

    private static final Pattern WORKBOOK = Pattern.compile("\\[Content_Types]\\.xml|mimetype|(xl|_rels|docProps)/.*");

    private final InputStream packed;
    private Archive zip;
    private final Consumer<String> passedOver;
    private @Nullable MemberStream member;
    private String name = "";
    private long reads;

    /** @param passedOver is told the name of each member that holds no rows, such as a README */
    public ZipMembers(InputStream in, Consumer<String> passedOver) {
        this.passedOver = passedOver;
        packed = new CountedStream(new BufferedInputStream(in, BUFFER_BYTES), count -> reads++);
        zip = new Archive(packed);
    }

    /** The decompressed bytes of the next member, or null after the last.  */
    public @Nullable InputStream next() throws IOException {
        try {
            for (ZipEntry entry = nextEntry(); entry != null; entry = nextEntry()) {
                name = entry.getName();
                if (WORKBOOK.matcher(name).matches()) {
                    throw new UnusableInputException("it is a spreadsheet's workbook. Save the sheet as CSV");
                }
                if (!SYSTEM_FILES.matcher(name).matches()) {
                    if (!PAPERS.matcher(name).matches()) {
                        member = new MemberStream(entry, new CheckedInputStream(zip, new CRC32()));
                        return Compression.undo(member);
                    }
                    passedOver.accept(name);
                }
            }
            return null;
        } catch (IOException e) {
            throw explain(e);
        } catch (IllegalArgumentException e) {
            throw explain(new ZipException(e.getMessage()));
        }
    }

    /** Moves on, and makes the two checks that the library leaves out. */
    private @Nullable ZipEntry nextEntry() throws IOException {
        if (member != null) {
            member.transferTo(OutputStream.nullOutputStream());
        }
        ZipEntry next = zip.getNextEntry();
        // The library also gives null where the bytes end between two members. Only then does it read on if asked
        // again.
        long readsBefore = reads;
        if (next == null && (zip.getNextEntry() != null || reads > readsBefore)) {
            throw new EOFException();
        }
        // The checksum of a streamed member follows it, so it is known only now.
        if (member != null && member.bytes.getChecksum().getValue() != member.entry.getCrc()) {
            throw new ZipException("a member has the wrong checksum");
        }
        member = null;
        if (next == null) {
            // Archives may have been joined, as by cat.
            Peeked rest = Peeked.of(zip.rest());
            if (rest.magic().equals("PK\3\4")) {
                zip = new Archive(rest.stream());
                return nextEntry();
            }
        }
        return next;
    }

    /** One archive of the stream. */
    private static final class Archive extends ZipArchiveInputStream {
        Archive(InputStream packed) {
            // The charset is for names that are not marked as UTF-8, and takes any bytes.
            super(
                    packed,
                    "ISO-8859-1",
                    /* useUnicodeExtraFields= */ false,
                    /* allowStoredEntriesWithDataDescriptor= */ true);
        }

        /** What follows it, once it has ended. */
        InputStream rest() {
            return in;
        }
    }

    /** Puts the library's failure in a user's words. That of the file or pipe stays as it is. */
    private static IOException explain(IOException failure) {
        if (failure instanceof EOFException
                || String.valueOf(failure.getMessage()).matches("(Truncated|Cannot find zip signature).*")) {
            return new IOException("the zip archive is cut short. Get a whole copy", failure);
        }
        return failure instanceof ZipException
                ? new IOException(
                        "the zip archive is damaged, or packed in a way that cannot be read (" + failure.getMessage()
                                + "). Get a whole copy, or pipe it through unzip -p",
                        failure)
                : failure;
    }

    /** The name of the member in hand. */
    public String name() {
        return name;
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    /** The member in hand. Closing it leaves the archive open. */
    private final class MemberStream extends ProxyInputStream {
        final ZipEntry entry;
        final CheckedInputStream bytes;

        MemberStream(ZipEntry entry, CheckedInputStream bytes) {
            super(bytes);
            this.entry = entry;
            this.bytes = bytes;
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            throw explain(e);
        }

        @Override
        public int available() throws IOException {
            return packed.available();
        }

        @Override
        public void close() {}
    }
}
