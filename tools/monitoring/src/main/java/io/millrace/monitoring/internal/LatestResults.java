package io.millrace.monitoring.internal;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Column;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands before an output's sink, to which it passes every call, and keeps copies of the latest rows. The engine's
 * threads write to it and the server's read it; a reader holds its lock only to copy, and makes text outside.
 */
public final class LatestResults<T> implements Sink<T>, HealthCheck {
    private final String name;
    private final Sink<T> sink;
    private final Schema schema;
    private final String view;
    private final boolean showsKind;
    private final Keeper keeper;

    /** Whether it has had no result since the process started. */
    private boolean isFresh = true;

    public LatestResults(String name, Sink<T> sink, Schema schema, String view, Keeper keeper, boolean showsKind) {
        this.name = name;
        this.sink = sink;
        this.schema = schema;
        this.view = view;
        this.keeper = keeper;
        this.showsKind = showsKind;
    }

    /** The symbols that contain a text, if the results are candles. */
    public synchronized List<String> search(String text) {
        return keeper instanceof CandleKeeper candles ? candles.search(text) : List.of();
    }

    public Json json(ZoneId zone, @Nullable String symbol) {
        RowSlots slots;
        Json json = new Json();
        synchronized (this) {
            slots = keeper.shown(symbol);
            json.with("isFresh", isFresh);
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (int slot = 0; slot < slots.size(); slot++) {
            List<@Nullable String> cells = slots.cells(slot, zone);
            if (showsKind) {
                cells.add(slots.kind(slot).name().toLowerCase(Locale.ROOT));
            }
            rows.add(cells);
        }
        Stream<String> names = schema.columns().stream().map(Column::name);
        return json.with("name", name)
                .with("view", view)
                .with("columns", showsKind ? Stream.concat(names, Stream.of("kind")) : names)
                .with("rows", rows)
                .with("starts", slots.startsOfTimes().boxed());
    }

    @Override
    public void accept(T result) throws IOException {
        sink.accept(result);
        synchronized (this) {
            isFresh = false;
            if (result instanceof RowBatch batch) {
                for (int i = 0; i < batch.count(); i++) {
                    keeper.keep(batch.row(i));
                }
            } else {
                keeper.keep((Row) result);
            }
        }
    }

    @Override
    public Optional<Diagnostic> check() {
        return sink instanceof HealthCheck health ? health.check() : Optional.empty();
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        return sink.open(checkpointed);
    }

    @Override
    public void flush() throws IOException {
        sink.flush();
    }

    @Override
    public void recovered() throws IOException {
        sink.recovered();
    }

    @Override
    public void beginProvisional() throws IOException {
        sink.beginProvisional();
    }

    @Override
    public void endOfResults() throws IOException {
        sink.endOfResults();
    }

    @Override
    public byte[] checkpoint() throws IOException {
        return sink.checkpoint();
    }

    @Override
    public void force() throws IOException {
        sink.force();
    }

    @Override
    public void close() throws IOException {
        sink.close();
    }
}
