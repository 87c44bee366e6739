package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.BookAction;
import io.millrace.internal.row.RowValues;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class OrderBookTest {
    private static final String BY_ORDER = "action text(24), side text(8), price decimal(18,2), size int64, id int64";
    private static final OrderBook ORDERS = OrderBook.byOrder("id");

    private final List<String> lines = new ArrayList<>();
    private List<String> state;

    /** Takes columns such as {@code size int64}, which follow the time and the key. */
    private static Schema schema(String columns) {
        Schema.Builder schema = Schema.builder().timestamp("time").text("key", 8);
        for (String column : columns.split(", ", -1)) {
            schema.column(column.split(" ", -1)[0], ColumnType.parse(column.split(" ", -1)[1]));
        }
        return schema.build();
    }

    /** Notes the book's columns after each message, or the reason that it was set aside. */
    private void run(OrderBook book, String columns, String... messages) {
        Schema schema = schema(columns);
        int width = schema.columns().size();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", schema, Ticks.time(0));
        KeyedResults books = source.keyBy("key").book(book);
        books.to("books", row -> lines.add(Ticks.format(row).split(",", width + 1)[width]));
        books.late().to("aside", row -> lines.add(Ticks.format(row).split(",", width + 1)[width]));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (String message : messages) {
                String[] values = ("a," + message).split(",", -1);
                for (int i = 0; i < values.length; i++) {
                    if (!values[i].isEmpty()) {
                        RowValues.set(writer, schema.columns().get(i + 1), values[i]);
                    }
                }
                writer.set(schema.timestamp("time"), 0).publish();
            }
            state = engine.query("book", "a").stream()
                    .map(row -> row.part() + " " + row.values().values())
                    .toList();
        }
    }

    @Test
    void databentosTradesAndFillsLeaveTheBookToTheCancelThatFollows() {
        run(
                ORDERS,
                BY_ORDER,
                "R,N",
                "A,B,4,500,71",
                "A,A,30,300,72",
                "T,B,30,200,0",
                "F,A,30,200,72",
                "C,A,30,200,72",
                "C,B,4,500,71");

        assertThat(lines)
                .containsExactly(
                        "null,null,null,null,null",
                        "4,500,null,null,1.0",
                        "4,500,30,300,0.25",
                        "4,500,30,300,0.25",
                        "4,500,30,300,0.25",
                        "4,500,30,100," + 400.0 / 600,
                        "null,null,30,100,-1.0");
    }

    @Test
    void itchNamesOnlyTheOrderAfterItsAdd() {
        run(
                ORDERS.newOrderId("new_id").spelling(BookAction.ADD, "F"),
                BY_ORDER + ", new_id int64",
                "F,S,10,100,1",
                "E,,,30,1",
                "X,,,20,1",
                "U,,11,40,1,2",
                "D,,,,1",
                "D,,,,2");

        assertThat(lines)
                .containsExactly(
                        "null,null,10,100,-1.0",
                        "null,null,10,70,-1.0",
                        "null,null,10,50,-1.0",
                        "null,null,11,40,-1.0",
                        "unknown_id",
                        "null,null,null,null,null");
    }

    @Test
    void levelsWithoutActionsAreSetAndMayBeFloats() {
        run(
                OrderBook.byLevel(),
                "side bool, price float64, size float64",
                "true,-0.0,1.5",
                "true,0.0,0.5",
                "false,-1,1.5",
                "false,7,0",
                "true,NaN,1",
                "true,1,NaN",
                "true,1,",
                "false,-1,-0.0");

        assertThat(lines)
                .containsExactly(
                        "0.0,1.5,null,null,1.0",
                        "0.0,0.5,null,null,1.0",
                        "0.0,0.5,-1.0,1.5,-0.5",
                        "0.0,0.5,-1.0,1.5,-0.5",
                        "bad_price",
                        "bad_size",
                        "bad_size",
                        "0.0,0.5,null,null,1.0");
    }

    @Test
    void wordsAreReadInAnyCaseAndOnlyWhole() {
        run(
                ORDERS.spelling(BookAction.CANCEL, "order_executed"),
                BY_ORDER,
                "New,BUY,1,9,1",
                "ORDER_EXECUTED,,,2,1",
                "order_executes,,,2,1",
                "order_ex,,,2,1",
                "Cancelled,,,2,1",
                "add,bidder,1,1,2");

        assertThat(lines)
                .containsExactly(
                        "1,9,null,null,1.0",
                        "1,7,null,null,1.0",
                        "unknown_action",
                        "unknown_action",
                        "1,5,null,null,1.0",
                        "unknown_side");
    }

    @Test
    void numericCodesMeanWhatTheyAreSpeltToMean() {
        run(
                ORDERS.sides("1", "-1").spelling(BookAction.ADD, "1").spelling(BookAction.DELETE, "3"),
                "action decimal(18,0), side int64, price int64, size int64, id int64",
                "1,-1,5,2,1",
                "1,0,5,2,2",
                "2,-1,5,2,1",
                "3,-1,5,2,1");

        assertThat(lines)
                .containsExactly("null,null,5,2,-1.0", "unknown_side", "unknown_action", "null,null,null,null,null");
    }

    @Test
    void aSizeThatWouldOverflowItsLevelChangesNothing() {
        run(ORDERS, BY_ORDER, "A,B,2," + Long.MAX_VALUE + ",1", "A,B,1,5,2", "M,B,2,5,2", "A,B,2,1,3", "D,,,,1");

        assertThat(lines).endsWith("bad_size", "bad_size", "1,5,null,null,1.0");
    }

    @Test
    void aQueryShowsEveryLevelAndOrder() {
        run(ORDERS, BY_ORDER, "A,B,1,5,1", "A,B,2,6,2", "A,B,1,7,3", "A,A,3,8,4");

        assertThat(state)
                .containsExactly(
                        "bid [2.00, 6]",
                        "bid [1.00, 12]",
                        "ask [3.00, 8]",
                        "bid order [1, 1.00, 5]",
                        "bid order [2, 2.00, 6]",
                        "bid order [3, 1.00, 7]",
                        "ask order [4, 3.00, 8]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            action text(1), side text(1), price int64, qty int64, id int64 | reads its size from the column 'size'
            action text(1), side text(1), price int64, size float64, id int64 | so that sizes add up exactly
            action text(1), side text(1), price decfloat, size int64, id int64 | cannot read its price
            action text(1), side int64, price int64, size int64, id int64 | spelling of each side
            action text(1), side text(1), price int64, size int64, id int64, imbalance bool | adds the column 'imbalance'
            """)
    void messagesThatDoNotSuitAreRefusedAtOnce(String columns, String problem) {
        assertThatThrownBy(() -> ORDERS.resultSchema(schema(columns)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(problem);
    }

    /** Makes a row an add, a modify or a cancel of one of 997 orders. */
    private static KeyedFlow messages(Flow ticks) {
        Schema schema = schema(BY_ORDER);
        TextColumn key = schema.text("key");
        TextColumn action = schema.text("action");
        TextColumn side = schema.text("side");
        DecimalColumn price = schema.decimal("price");
        Int64Column size = schema.int64("size");
        Int64Column id = schema.int64("id");
        List<String> actions = List.of("A", "M", "C");
        return ticks.map(schema, (row, out) -> {
                    long millis = row.time() / Ticks.MILLI;
                    out.copy(key, row, Ticks.KEY)
                            .set(action, actions.get((int) row.get(Ticks.VALUE)))
                            .set(side, millis % 2 == 0 ? "B" : "A")
                            .set(price, millis % 499)
                            .set(size, 1 + millis % 5)
                            .set(id, millis % 997);
                })
                .keyBy("key");
    }

    @Test
    void aBookEndsByTheClockAndFeedsAWindow() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        messages(job.source("p", 0))
                                .ttl(Ttl.ofProcessingTime(ofMillis(10)))
                                .book(ORDERS)
                                .keyBy("key")
                                .window(Ticks.tumbling(4))
                                .aggregate(Aggregates.last("ask_price"))))
                .rows("p", "1,a,0 3,b,0")
                .tick(9)
                .rows("p", "5,a,0")
                .tick(15)
                .rows("p", "9,a,0 11,b,0")
                .run();

        assertThat(result.of("out"))
                .containsExactly("0,4,a,0.01", "0,4,b,0.03", "4,8,a,0.01", "8,12,a,0.01", "8,12,b,0.11");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsAllocatedForAMessage(boolean inTimeOrder) {
        Allocations run = new Allocations(30_000);
        Source source = Ticks.source(run.pipeline, "p", 5);
        OrderBook book = ORDERS.depth(5);

        run.assertNone(
                messages(source).book(inTimeOrder ? book.inTimeOrder() : book),
                List.of(source),
                row -> row % 3,
                30_000);
    }

    @Test
    void onRocksDbOneBookMayExceedTheBudget() {
        Schema schema = schema("action text(1), side text(1), price int64, size int64, id text(1000)");
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", schema, Ticks.time(0));
        KeyedResults books = source.keyBy("key").book(ORDERS);
        Int64Column bidSize = books.schema().int64("bid_size");
        long[] last = new long[1];
        books.to("out", row -> last[0] = row.get(bidSize));
        try (Engine engine = Engine.builder(pipeline)
                .workers(0)
                .state(StateBackend.ROCKSDB)
                .memoryBytes(16 << 20)
                .start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 20_000; i++) {
                writer.set(schema.timestamp("time"), 0)
                        .set(schema.text("action"), "A")
                        .set(schema.text("side"), "B")
                        .set(schema.int64("price"), 1)
                        .set(schema.int64("size"), 1)
                        .set(schema.text("id"), "order " + i)
                        .append();
            }
            writer.flush();
            engine.finish();
        }

        assertThat(last[0]).isEqualTo(20_000);
    }
}
