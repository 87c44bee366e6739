package io.millrace.connectors.internal.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;

/** Records that are cut out of a {@link RecordWindow}, which has their text and their fingerprint. */
public abstract class WindowRecords implements Records {
    protected final RecordWindow window;

    protected WindowRecords(RecordWindow window) {
        this.window = window;
    }

    @Override
    public long line() {
        return window.recordLine;
    }

    @Override
    public String text() {
        return new String(window.bytes(), window.recordStart(), window.recordLength(), UTF_8);
    }

    @Override
    public void copyText(MutableBytes into) {
        into.add(window.bytes(), window.recordStart(), window.index(window.recordEnd));
    }

    @Override
    public Fingerprint fingerprint() {
        return window.fingerprintTo(window.recordEnd);
    }

    /** The fingerprint without the record in hand, for which it must not have been asked yet. */
    public Fingerprint fingerprintBefore() {
        return window.fingerprintTo(window.previousEnd);
    }

    @Override
    public void giveBack() {
        window.recordEnd = window.previousEnd;
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}
