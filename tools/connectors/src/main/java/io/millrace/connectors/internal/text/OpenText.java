package io.millrace.connectors.internal.text;

import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.stream.Peeked;
import io.millrace.connectors.internal.stream.ZipMembers;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a file or pipe, opened as far as the head of the first text in them that is not empty. */
public record OpenText(@Nullable ZipMembers members, TextHead head, boolean live, FormatHints hints)
        implements Closeable {
    private static final String EMPTY_ZIP = "PK\5\6";

    /**
     * Takes over a stream that is no longer compressed, though it may be an archive.
     *
     * @param known the shape that an earlier opening found, if any
     */
    public static OpenText of(InputStream in, @Nullable TextFormat known, boolean live, FormatHints hints)
            throws IOException {
        try {
            Peeked start = Peeked.of(in);
            if (start.magic().equals("PK\3\4")) {
                ZipMembers members = new ZipMembers(
                        start.stream(), name -> hints.note("papers in it are passed over, such as", name));
                for (InputStream member = members.next(); member != null; member = members.next()) {
                    TextHead head = TextHead.read(member, live, hints);
                    if (!head.isEmpty()) {
                        return new OpenText(members, head, live, hints);
                    }
                    member.close();
                }
            } else if (!start.magic().equals(EMPTY_ZIP)) {
                return new OpenText(
                        null,
                        known == null
                                ? TextHead.read(start.stream(), live, hints)
                                : TextHead.known(start.stream(), known, hints),
                        live,
                        hints);
            }
            in.close();
            return new OpenText(null, TextHead.read(InputStream.nullInputStream(), live, hints), live, hints);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    boolean isArchive() {
        return members != null;
    }

    /** All rows, whose closing closes this. Call it once. */
    public Records rows() throws IOException {
        return members != null
                ? new ArchiveRecords(members, head, live, hints)
                : head.shape().rows(head.text());
    }

    @Override
    public void close() throws IOException {
        try (members) {
            head.text().close();
        }
    }
}
