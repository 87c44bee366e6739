package io.millrace.connectors.internal.records;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows other records, and is the same as those in all that it does not override. */
public abstract class RecordView implements Records {
    private @Nullable Records shown;

    /** Shows a cursor, which this view then moves. */
    public final Records over(Records cursor) {
        shown = cursor;
        return this;
    }

    /** Shows the record that a cursor is at. */
    public final Records of(Records record) {
        shown = record;
        onRecord(record);
        return this;
    }

    /** Is called for each record before it is shown. */
    protected void onRecord(Records record) {}

    private Records shown() {
        return Objects.requireNonNull(shown);
    }

    @Override
    public final boolean next() throws IOException {
        boolean more = shown().next();
        if (more) {
            onRecord(shown());
        }
        return more;
    }

    @Override
    public byte[] bytes() {
        return shown().bytes();
    }

    @Override
    public int cells() {
        return shown().cells();
    }

    @Override
    public int start(int cell) {
        return shown().start(cell);
    }

    @Override
    public int end(int cell) {
        return shown().end(cell);
    }

    @Override
    public @Nullable String fault() {
        return shown().fault();
    }

    @Override
    public long line() {
        return shown().line();
    }

    @Override
    public String origin(String input) {
        return shown().origin(input);
    }

    @Override
    public String member() {
        return shown().member();
    }

    @Override
    public String text() {
        return shown().text();
    }

    @Override
    public Fingerprint fingerprint() {
        return shown().fingerprint();
    }

    @Override
    public void giveBack() {
        shown().giveBack();
    }

    @Override
    public void close() throws IOException {
        shown().close();
    }
}
