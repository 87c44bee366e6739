package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MemoryBudgetException;
import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class FailureTest {
    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);
    private final RuntimeException boom = new RuntimeException("boom");

    private Engine start(int workers) {
        return Engine.builder(pipeline)
                .workers(workers)
                .ringEntries(2)
                .queueBatches(1)
                .start();
    }

    private static void publishForEver(RowWriter writer) {
        for (long i = 0; i < Long.MAX_VALUE; i++) {
            fill(writer, i, "k" + i % 5, 1).publish();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aSinkThatThrowsWakesEveryWriterAndHasHadAPrefix(int workers) {
        List<String> seen = new ArrayList<>();
        sums(source, tumbling(1)).to("out", row -> {
            if (seen.size() == 3) {
                throw boom;
            }
            seen.add(Ticks.format(row));
        });
        Source other = Ticks.source(pipeline, "q", 0);
        try (Engine engine = start(workers)) {
            RowWriter second = engine.writer(other);
            CompletableFuture<Void> blocked = CompletableFuture.runAsync(() -> publishForEver(second));
            assertThatThrownBy(() -> publishForEver(engine.writer(source)))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContainingAll("sink 'out'", "input entry", "boom")
                    .cause()
                    .isSameAs(boom);
            assertThatThrownBy(blocked::join).hasRootCauseMessage("boom");
            assertThatThrownBy(engine::finish).cause().isSameAs(boom);
        }
        assertThat(seen).containsExactly("0,1,k0,1", "1,2,k1,1", "2,3,k2,1");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aFunctionThatThrowsIsNamedWithItsRow(int workers) {
        Flow checked = source.filter(row -> {
            if (row.time() == 7 * Ticks.MILLI) {
                throw boom;
            }
            return true;
        });
        sums(checked, tumbling(1)).to("out", row -> {});
        try (Engine engine = start(workers)) {
            assertThatThrownBy(() -> publishForEver(engine.writer(source)))
                    .hasMessageContainingAll("operator 'filter'", "key=k2", "input entry 9")
                    .cause()
                    .isSameAs(boom);
        }
    }

    @Test
    void closeThrowsAFailureThatNoCallHasReported() {
        source.to("out", new Sink<>() {
            @Override
            public void accept(Row row) {}

            @Override
            public void close() throws IOException {
                throw new IOException("No space left");
            }
        });
        Engine engine = start(1);
        assertThatThrownBy(engine::close).hasMessageContainingAll("sink 'out'", "No space left");
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void publishingFromASinkThrows(int workers) {
        AtomicReference<RowWriter> own = new AtomicReference<>();
        source.to("out", row -> fill(own.get(), 1, "a", 1).publish());
        try (Engine engine = start(workers)) {
            own.set(engine.writer(source));
            assertThatThrownBy(() -> publishForEver(engine.writer(source))).hasMessageContaining("may not publish to");
        }
    }

    @Test
    void aSumThatDoesNotFitNamesItsColumnAndKey() {
        sums(source, tumbling(10)).to("out", row -> {});
        try (Engine engine = start(2)) {
            RowWriter writer = engine.writer(source);
            fill(writer, 1, "a", Long.MAX_VALUE).append();
            fill(writer, 2, "a", 1).append();
            assertThatThrownBy(engine::finish).hasMessageContainingAll("operator 'window'", "key=a", "'value'");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 300_000})
    void aFullBudgetNamesTheOperatorAndTheSetting(long budget) {
        source.keyBy("key").window(tumbling(10)).named("bars").aggregate(Aggregates.count());
        assertThatThrownBy(() -> {
                    try (Engine engine = Engine.builder(pipeline)
                            .workers(2)
                            .memoryBytes(budget)
                            .start()) {
                        RowWriter writer = engine.writer(source);
                        for (int key = 0; key < 1_000_000; key++) {
                            fill(writer, 1, "k" + key, 1).append();
                        }
                    }
                })
                .isInstanceOf(MemoryBudgetException.class)
                .hasMessageContainingAll("operator 'bars'", "memoryBytes", budget + " bytes");
    }

    @Test
    void aSinkThatCannotOpenLeavesTheOthersClosed() {
        List<String> calls = new ArrayList<>();
        for (String name : List.of("good", "bad")) {
            source.to(name, new Sink<>() {
                @Override
                public void accept(Row row) {}

                @Override
                public void flush() {}

                @Override
                public void close() {
                    calls.add("close " + name);
                }

                @Override
                public long open(SinkPosition checkpointed) {
                    if (name.equals("bad")) {
                        throw boom;
                    }
                    return 0;
                }
            });
        }
        assertThatThrownBy(() -> start(1))
                .hasMessageContaining("sink 'bad'")
                .cause()
                .isSameAs(boom);
        assertThat(calls).containsExactly("close good");
    }

    @Test
    void aRowThatIsKeptCannotReachFreedMemory() {
        List<Row> kept = new ArrayList<>();
        source.to("out", kept::add);
        try (Engine engine = start(1)) {
            fill(engine.writer(source), 1, "a", 1).publish();
        }
        assertThatThrownBy(() -> kept.get(0).get(Ticks.VALUE)).hasMessageContaining("only during the call");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void theResultsOfEntriesBeforeAFailureAreNotLost(int workers) {
        List<Long> seen = new ArrayList<>();
        source.filter(row -> {
                    if (row.time() == 200 * Ticks.MILLI) {
                        throw boom;
                    }
                    return true;
                })
                .to("out", row -> seen.add(row.time()));
        try (Engine engine = Engine.builder(pipeline).workers(workers).start()) {
            assertThatThrownBy(() -> publishForEver(engine.writer(source))).hasMessageContaining("boom");
            assertThat(engine.failure()).isPresent();
        }
        assertThat(seen).hasSize(200);
    }
}
