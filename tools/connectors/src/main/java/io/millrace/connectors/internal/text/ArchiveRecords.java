package io.millrace.connectors.internal.text;

import io.millrace.connectors.internal.ExplainedIOException;
import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.stream.ZipMembers;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The rows of the members of an archive, one member after another. Lines are counted within each. */
public final class ArchiveRecords extends RecordView {
    private final ZipMembers members;
    private final TextFormat first;
    private final String firstName;
    private final boolean live;
    private final FormatHints hints;

    /** Of the members before the one in hand. */
    private final Fingerprint earlier = new Fingerprint();

    private final Fingerprint fingerprint = new Fingerprint();

    private long givenOfMember;
    private boolean ended;

    /** @param head of the member in hand, whose columns the later ones must have */
    public ArchiveRecords(ZipMembers members, TextHead head, boolean live, FormatHints hints) throws IOException {
        this.members = members;
        this.live = live;
        this.hints = hints;
        first = head.shape();
        firstName = shownName();
        over(first.rows(head.text()));
    }

    @Override
    public boolean next() throws IOException {
        while (!ended) {
            if (shown().next()) {
                givenOfMember++;
                return true;
            }
            earlier.set(fingerprint());
            givenOfMember = 0;
            shown().close();
            ended = !openNext();
        }
        return false;
    }

    private boolean openNext() throws IOException {
        for (InputStream member = members.next(); member != null; member = members.next()) {
            try {
                TextHead head = TextHead.read(member, live, hints);
                if (!head.isEmpty()) {
                    TextFormat shape = head.shape()
                            .following(first)
                            .orElseThrow(() -> new UnusableInputException("it has other columns than " + firstName
                                    + ". Unpack the archive, and name the files to read"));
                    over(shape.rows(head.text()));
                    hints.note("the files in it are read as one, and the second is", members.name());
                    return true;
                }
                member.close();
            } catch (UnusableInputException e) {
                member.close();
                throw new ExplainedIOException(Message.of("it holds {}, and {}", shownName(), e));
            }
        }
        return false;
    }

    private String shownName() {
        return Excerpt.whole(members.name());
    }

    @Override
    public String origin(String input) {
        return input + " " + shownName();
    }

    @Override
    public String member() {
        return members.name();
    }

    @Override
    public Fingerprint fingerprint() {
        if (givenOfMember == 0) {
            return earlier;
        }
        Fingerprint own = shown().fingerprint();
        return fingerprint.set(earlier.lengthBytes() + own.lengthBytes(), 31 * earlier.checksum() + own.checksum());
    }

    @Override
    public @Nullable Divisible divisible() {
        return givenOfMember == 0 ? null : shown().divisible();
    }

    @Override
    public void giveBack() {
        shown().giveBack();
        givenOfMember--;
    }

    @Override
    public void close() throws IOException {
        try (members) {
            shown().close();
        }
    }
}
