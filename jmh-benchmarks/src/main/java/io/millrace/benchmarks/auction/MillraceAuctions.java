package io.millrace.benchmarks.auction;

import io.millrace.ColumnArrays;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.Symbol;
import io.millrace.benchmarks.millrace.MillraceSettings;
import io.millrace.benchmarks.millrace.SymbolForm;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.Sql;
import io.millrace.sql.query.QuerySettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs an auction query in Millrace as in production, over endless tables.
 *
 * @param textAsBytes whether it is given each text as UTF-8, and not by a handle that was registered beforehand
 */
record MillraceAuctions(boolean textAsBytes) {
    static final long NANOS_PER_MILLI = 1_000_000;

    /**
     * Returns the nanoseconds from the first event until the last result. They include a checkpoint after the last
     * event, so even a run of under a second pays for one.
     */
    long run(AuctionQuery query, long seed, long eventCount, ResultTable results, Path directory) {
        Pipeline pipeline = Pipeline.create();
        Sql sql = Sql.create();
        Source desks = pipeline.source("desk", schema(AuctionTable.DESK), EventTime.ingest());
        sql.boundedTable(desks.name(), desks, null);
        List<Source> streams = new ArrayList<>();
        for (AuctionTable table : AuctionTable.STREAMS) {
            Source source = pipeline.source(
                    table.sqlName(), schema(table), EventTime.of("ts").outOfOrder(Events.BLOCK_SPAN));
            sql.table(source.name(), source, "ts");
            streams.add(source);
        }
        Flow rows = sql.query("results", query.sql(), settings(query)).rows();
        rows.toBatches("sink", new MillraceResults(rows.schema(), results));

        try (Engine engine = MillraceSettings.production(SymbolForm.HEADLINE).start(pipeline, directory)) {
            Events events = new Events(seed);
            new TableWriter(AuctionTable.DESK, events, engine, desks).send();
            engine.lane(desks).end();
            List<TableWriter> writers = AuctionTable.STREAMS.stream()
                    .map(table -> new TableWriter(table, events, engine, streams.get(table.number())))
                    .toList();
            long start = System.nanoTime();
            for (long first = 0; first < eventCount; first += Feed.BLOCK_ROWS) {
                events.generate(first);
                writers.forEach(TableWriter::send);
            }
            engine.checkpoint();
            engine.finish();
            return System.nanoTime() - start;
        }
    }

    private static QuerySettings settings(AuctionQuery query) {
        QuerySettings settings = QuerySettings.defaults();
        settings = query.needsTtl() ? settings.stateTtl(Events.STATE_TTL) : settings;
        return query.batchesUpdates() ? settings.early(AuctionQuery.UPDATE_INTERVAL) : settings;
    }

    private static Schema schema(AuctionTable table) {
        Schema.Builder schema = Schema.builder();
        for (Field field : table.fields) {
            if (field.words() != null) {
                schema.text(field.name(), field.words().longest());
            } else if (field.isTime()) {
                schema.timestamp(field.name());
            } else {
                schema.int64(field.name());
            }
        }
        return schema.build();
    }

    /** Sends a table's part of each block as one batch. */
    private final class TableWriter {
        private final RowWriter writer;
        private final ColumnArrays arrays;
        private final List<Runnable> conversions = new ArrayList<>();
        private final int rows;

        TableWriter(AuctionTable table, Events events, Engine engine, Source source) {
            writer = engine.writer(source);
            Schema schema = writer.schema();
            long[][] columns = events.columns(table);
            arrays = ColumnArrays.of(schema);
            rows = columns[0].length;
            for (int i = 0; i < columns.length; i++) {
                Field field = table.fields.get(i);
                if (field.words() != null && textAsBytes) {
                    addBytes(schema.text(field.name()), columns[i], field.words());
                } else if (field.words() != null) {
                    addHandles(schema.text(field.name()), columns[i], field.words(), engine);
                } else if (field.isTime()) {
                    addTime(schema.timestamp(field.name()), columns[i]);
                } else {
                    arrays.set(schema.int64(field.name()), columns[i]);
                }
            }
        }

        private void addHandles(TextColumn column, long[] indexes, Vocabulary words, Engine engine) {
            Symbol[] handles = new Symbol[words.size()];
            Arrays.setAll(handles, index -> engine.symbol(words.word(index)));
            int[] narrow = new int[rows];
            arrays.set(column, handles, narrow);
            conversions.add(() -> {
                for (int i = 0; i < rows; i++) {
                    narrow[i] = (int) indexes[i];
                }
            });
        }

        private void addBytes(TextColumn column, long[] indexes, Vocabulary words) {
            int[] starts = new int[rows];
            int[] ends = new int[rows];
            arrays.set(column, words.utf8, starts, ends);
            conversions.add(() -> {
                for (int i = 0; i < rows; i++) {
                    starts[i] = words.start(indexes[i]);
                    ends[i] = words.end(indexes[i]);
                }
            });
        }

        private void addTime(TimestampColumn column, long[] millis) {
            long[] nanos = new long[rows];
            arrays.set(column, nanos);
            conversions.add(() -> {
                for (int i = 0; i < rows; i++) {
                    nanos[i] = millis[i] * NANOS_PER_MILLI;
                }
            });
        }

        void send() {
            conversions.forEach(Runnable::run);
            writer.append(arrays, 0, rows);
            writer.flush();
        }
    }
}
