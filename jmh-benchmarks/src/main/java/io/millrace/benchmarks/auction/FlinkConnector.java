package io.millrace.benchmarks.auction;

import io.millrace.benchmarks.flink.GeneratingSource;
import io.millrace.benchmarks.flink.Shared;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.RowType;

/** Gives Flink SQL the events, the side table, and a sink named after each query. All use its internal rows. */
record FlinkConnector(Shared<FlinkAuctions.Run> run) implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        boolean isSideTable = context.getObjectIdentifier().getObjectName().equals(AuctionTable.DESK.sqlName());
        return isSideTable ? new DeskTable() : new EventTable(run);
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        RowType type = (RowType) context.getPhysicalRowDataType().getLogicalType();
        return new ResultSink(run, context.getObjectIdentifier().getObjectName(), type);
    }

    @Override
    public String factoryIdentifier() {
        return "auctions";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    private record EventTable(Shared<FlinkAuctions.Run> run)
            implements ScanTableSource, SupportsSourceWatermark, Serializable {
        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return SourceProvider.of(new GeneratingSource<RowData>(() -> new FlinkEvents(run.get())));
        }

        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.insertOnly();
        }

        @Override
        public void applySourceWatermark() {}

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "events";
        }
    }

    private record DeskTable() implements LookupTableSource {
        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return LookupFunctionProvider.of(new DeskLookup());
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "desks";
        }
    }

    /** Finds a desk in memory. It is public for the code that Flink generates. */
    public static final class DeskLookup extends LookupFunction {
        private static final long serialVersionUID = 1;
        private static final Object[] NAMES = FlinkEvents.texts(AuctionTable.DESK.fields.get(1));
        private static final Map<Long, List<RowData>> DESKS = LongStream.range(0, Events.DESKS)
                .boxed()
                .collect(Collectors.toMap(id -> id, id -> List.of(GenericRowData.of(id, NAMES[id.intValue()]))));

        @Override
        public Collection<RowData> lookup(RowData key) {
            return DESKS.getOrDefault(key.getLong(0), List.of());
        }
    }

    private record ResultSink(Shared<FlinkAuctions.Run> run, String query, RowType type)
            implements DynamicTableSink, Serializable {
        /** A sink that upserts spares Flink the old row of each update. */
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode offered) {
            return AuctionQuery.named(query).keyColumns() > 0 ? ChangelogMode.upsert(false) : offered;
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            Sink<RowData> sink = task -> new FlinkResults(type, run.get().newTable(AuctionQuery.named(query)));
            return SinkV2Provider.of(sink);
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return query;
        }
    }
}
