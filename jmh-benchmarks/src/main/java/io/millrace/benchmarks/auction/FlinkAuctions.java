package io.millrace.benchmarks.auction;

import io.millrace.benchmarks.flink.LocalFlink;
import io.millrace.benchmarks.flink.Shared;
import io.millrace.benchmarks.rig.Feed;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.factories.Factory;

/** Runs auction queries in Flink SQL, as one job of a new local cluster. */
record FlinkAuctions(int parallelism, boolean miniBatch) {
    private static final long MINI_BATCH_ROWS = 50_000;

    @SuppressWarnings("deprecation") // Only a catalog that is given as an object can bring a connector with state.
    void run(Run run, Path directory) throws InterruptedException, ExecutionException {
        LocalFlink.loadJanino();
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.newInstance()
                .withConfiguration(settings(directory))
                .build());
        try (Shared<Run> shared = new Shared<>(Run.class, run)) {
            tables.registerCatalog("auctions", new GenericInMemoryCatalog("auctions") {
                @Override
                public Optional<Factory> getFactory() {
                    return Optional.of(new FlinkConnector(shared));
                }
            });
            tables.useCatalog("auctions");
            FlinkEvents.declarations().forEach(tables::executeSql);
            tables.executeSql("CREATE TABLE desk (id BIGINT, name STRING) WITH ('connector' = 'auctions')");
            StatementSet job = tables.createStatementSet();
            for (AuctionQuery query : run.queries) {
                Table results = tables.sqlQuery(query.sql());
                Schema columns = Schema.newBuilder()
                        .fromRowDataType(results.getResolvedSchema().toSinkRowDataType())
                        .build();
                String sink = "`" + query.name() + "`";
                tables.createTable(
                        sink,
                        TableDescriptor.forConnector("auctions").schema(columns).build());
                job.addInsert(sink, results);
            }
            job.execute().await();
        }
    }

    private Configuration settings(Path directory) {
        return LocalFlink.settings(directory)
                .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
                .set(TableConfigOptions.LOCAL_TIME_ZONE, "UTC")
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED, miniBatch)
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ALLOW_LATENCY, AuctionQuery.UPDATE_INTERVAL)
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_SIZE, MINI_BATCH_ROWS);
    }

    /** What a job's tasks share. Any thread may call it. */
    static final class Run {
        private final List<AuctionQuery> queries;
        private final long seed;
        private final Feed feed;
        private final Function<AuctionQuery, ResultTable> tables;
        private final AtomicLong countedBids = new AtomicLong();

        /** @param tables makes a table for each of a query's parallel sinks */
        Run(List<AuctionQuery> queries, long seed, Feed feed, Function<AuctionQuery, ResultTable> tables) {
            this.queries = queries;
            this.seed = seed;
            this.feed = feed;
            this.tables = tables;
        }

        long seed() {
            return seed;
        }

        long claim() {
            return feed.claim();
        }

        ResultTable newTable(AuctionQuery query) {
            ResultTable table = tables.apply(query);
            if (!query.isCounted()) {
                return table;
            }
            return (columns, isRetraction, count) -> {
                table.accept(columns, isRetraction, count);
                countedBids.addAndGet(
                        Arrays.stream(columns[columns.length - 1], 0, count).sum());
            };
        }

        /** Flink drops windows of processing time that are open when its input ends, so the source waits for them. */
        boolean mayEnd() {
            long counting = queries.stream().filter(AuctionQuery::isCounted).count();
            return countedBids.get() >= counting * Events.bidsAmong(feed.rows());
        }
    }
}
