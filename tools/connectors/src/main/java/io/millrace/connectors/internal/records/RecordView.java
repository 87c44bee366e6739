package io.millrace.connectors.internal.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Records that show those of another cursor, and are the same in all that a subclass does not override. */
public abstract class RecordView implements Records {
    /** No records. */
    public static final Records NONE = new RecordView() {};

    private @Nullable Records shown;

    /** Shows a cursor, which this view then moves. Until this is called, the view has no records. */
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

    protected final Records shown() {
        return requireNonNull(shown);
    }

    @Override
    public boolean next() throws IOException {
        boolean more = shown != null && shown.next();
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
    public boolean isEmptyText(int cell) {
        return shown().isEmptyText(cell);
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
    public void copyText(MutableBytes into) {
        shown().copyText(into);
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
        if (shown != null) {
            shown.close();
        }
    }
}
