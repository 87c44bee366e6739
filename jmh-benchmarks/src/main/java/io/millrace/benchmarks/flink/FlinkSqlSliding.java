package io.millrace.benchmarks.flink;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Symbols;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Locale;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.Collector;

/** Sliding bars in Flink SQL, which adds a row to one slice where the DataStream API adds it to every window. */
public record FlinkSqlSliding(Duration size, Duration slide) implements FlinkQuery {
    private static final String QUERY = """
            SELECT window_start, window_end, symbol,
                PRICE_AT_LEAST(nanos, price), MAX(price), MIN(price), PRICE_AT_LEAST(-nanos, price),
                SUM(quantity), SUM(price * quantity), COUNT(*)
            FROM TABLE(HOP(TABLE trades, DESCRIPTOR(rowtime), %s, %s))
            GROUP BY window_start, window_end, symbol""";

    @Override
    public DataStream<Void> apply(DataStream<Trade> trades, Layout layout) {
        LocalFlink.loadJanino();
        StreamTableEnvironment tables = StreamTableEnvironment.create(trades.getExecutionEnvironment());
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        tables.createTemporarySystemFunction("PRICE_AT_LEAST", PriceAtLeast.class);
        tables.createTemporaryView(
                "trades",
                trades.transform("rows", TradeRows.TYPE, new TradeRows()),
                Schema.newBuilder()
                        .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                        .watermark("rowtime", "SOURCE_WATERMARK()")
                        .build());
        Table bars = tables.sqlQuery(QUERY.formatted(interval(slide), interval(size)));
        DataType unconverted = bars.getResolvedSchema().toPhysicalRowDataType().toInternal();
        return tables.<RowData>toDataStream(bars, unconverted).process(new Consume());
    }

    private static String interval(Duration span) {
        return String.format(Locale.ROOT, "INTERVAL '%d.%03d' SECOND(6, 3)", span.toSeconds(), span.toMillisPart());
    }

    private static final class Consume extends ProcessFunction<RowData, Void> {
        private static final long serialVersionUID = 1;
        private static final int START = 0;
        private static final int END = 1;
        private static final int KEY = 2;
        private static final int MILLISECOND_DIGITS = 3;

        private final Checksum checksum = new Checksum();

        @Override
        public void processElement(RowData bar, Context context, Collector<Void> out) {
            checksum.field(nanos(bar, START)).field(nanos(bar, END)).field(Symbols.word(bar.getInt(KEY)));
            for (int column = KEY + 1; column < bar.getArity(); column++) {
                checksum.field(bar.getLong(column));
            }
            checksum.endResult();
        }

        private static long nanos(RowData bar, int column) {
            return bar.getTimestamp(column, MILLISECOND_DIGITS).getMillisecond() * TradeRows.NANOS_PER_MILLI;
        }

        @Override
        public void close() {
            getRuntimeContext().getLongCounter(CHECKSUM).add(checksum.value());
        }
    }
}
