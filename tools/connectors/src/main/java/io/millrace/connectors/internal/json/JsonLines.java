package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The rows of JSON in which no row spans lines or lies in an envelope, so that the text can be cut at any line break. */
final class JsonLines extends JsonRecords implements Divisible {
    private final JsonWindow lines;
    private final JsonFormat format;

    /** The keys that are no columns, and have been found not to matter. The pieces read it too. */
    private final Set<String> harmless = ConcurrentHashMap.newKeySet();

    JsonLines(JsonFrames frames, JsonFormat format) {
        super(frames, format, new JsonKeys(format.own(), false));
        this.format = format;
        lines = frames.window;
    }

    @Override
    void meetLate(JsonKeys.Key key) {
        super.meetLate(key);
        if (key.fault == null && harmless.size() < TextFormat.MAX_COLUMNS) {
            harmless.add(key.path);
        }
    }

    @Override
    public Divisible divisible() {
        return this;
    }

    @Override
    public long endOffset() {
        return lines.recordEnd();
    }

    @Override
    public long endLine() {
        return lines.line();
    }

    @Override
    public void skipTo(long end, long line) throws IOException {
        lines.skipTo(end, line);
        lines.goOnFrom(end, line);
    }

    @Override
    public long readOffset() {
        return lines.filled();
    }

    @Override
    public <T extends InputStream> T divert(Function<InputStream, T> through) {
        return lines.divert(through);
    }

    @Override
    public Piece newPiece() {
        return new JsonPiece(new JsonFrames(InputStream.nullInputStream(), format.framing(), false), format, harmless);
    }

    private static final class JsonPiece extends JsonRecords implements Piece {
        private final JsonWindow lines;
        private final Set<String> harmless;
        private boolean hasNote;

        JsonPiece(JsonFrames frames, JsonFormat format, Set<String> harmless) {
            super(frames, format, new JsonKeys(format.own(), false));
            this.harmless = harmless;
            lines = frames.window;
        }

        @Override
        public void restart(byte[] text, int from, int to) {
            lines.show(text, to);
            lines.goOnFrom(from, 0);
        }

        @Override
        public boolean next() throws IOException {
            hasNote = false;
            return super.next();
        }

        @Override
        void noteLongArray(String path) {
            hasNote = true;
        }

        @Override
        void meetLate(JsonKeys.Key key) {
            hasNote |= !harmless.contains(key.path);
        }

        @Override
        public boolean isPlain() {
            return fault() == null && !hasNote;
        }

        @Override
        public int startIndex() {
            return lines.recordStart();
        }

        @Override
        public int endIndex() {
            return (int) lines.recordEnd();
        }

        @Override
        public long endLine() {
            return lines.line();
        }
    }
}
