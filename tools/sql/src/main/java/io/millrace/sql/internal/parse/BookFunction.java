package io.millrace.sql.internal.parse;

import io.millrace.OrderBook;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.ColumnUses.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** One use of ORDER_BOOK. Each message gains the columns of its key's book. */
public final class BookFunction extends TableFunction {
    static final String NAME = "ORDER_BOOK";

    private static final TableSignature SIGNATURE = new TableSignature(
            "DATA",
            "ORDER_ID NEW_ORDER_ID ACTION SIDE PRICE SIZE TIMECOL DEPTH ONLY_CHANGES",
            "ORDER_BOOK(TABLE t [PARTITION BY key] [, DEPTH => 5] [, ONLY_CHANGES => TRUE] [, ORDER_ID => DESCRIPTOR(id)]), and name any other column in the same way: ACTION, SIDE, PRICE, SIZE, NEW_ORDER_ID or TIMECOL");

    /** Messages in which each of the book's prices, sizes and imbalance gets a family of types of its own. */
    private static final Schema PROBE = Schema.builder()
            .text("side", 1)
            .decimal("price", 1, 0)
            .int64("size")
            .build();

    private final SqlParserPos place;
    private final List<SqlIdentifier> partition;
    private final SqlIdentifier side;
    private final SqlIdentifier price;
    private final SqlIdentifier size;
    private final SqlIdentifier action;
    private final boolean namesAction;
    private final Optional<SqlIdentifier> orderId;
    private final Optional<SqlIdentifier> newOrderId;
    private final Optional<SqlIdentifier> time;
    private final int depth;
    private final boolean onlyChanges;

    private BookFunction(TableArguments arguments, SqlParserPos place) {
        super(NAME);
        this.place = place;
        partition = arguments.partition();
        side = columnOrDefault(arguments, "side", place);
        price = columnOrDefault(arguments, "price", place);
        size = columnOrDefault(arguments, "size", place);
        action = columnOrDefault(arguments, "action", place);
        namesAction = arguments.has("ACTION");
        orderId = arguments.optionalColumn("ORDER_ID");
        newOrderId = arguments.optionalColumn("NEW_ORDER_ID");
        time = arguments.optionalColumn("TIMECOL");
        depth = arguments.has("DEPTH") ? arguments.count("DEPTH") : 1;
        onlyChanges = arguments.flag("ONLY_CHANGES");
    }

    /** The same call as one of a {@link BookFunction}. */
    static SqlCall bind(SqlCall call) {
        TableArguments arguments = new TableArguments(call, SIGNATURE);
        return new BookFunction(arguments, call.getParserPosition())
                .createCall(call.getParserPosition(), arguments.table());
    }

    private static SqlIdentifier columnOrDefault(TableArguments arguments, String name, SqlParserPos place) {
        return arguments.optionalColumn(name.toUpperCase(Locale.ROOT)).orElseGet(() -> new SqlIdentifier(name, place));
    }

    public SqlParserPos place() {
        return place;
    }

    /** The fields of the table that tell books apart. */
    public List<Integer> partition(RelDataType table) {
        return partition.stream().map(name -> field(table, name)).toList();
    }

    /** The column by whose order messages are applied, unless they are applied as they arrive. */
    public Optional<SqlIdentifier> time() {
        return time;
    }

    /** The engine's book, of messages whose columns have the names of a table's fields. */
    public OrderBook book(RelDataType table) {
        Function<SqlIdentifier, String> column = name -> table.getFieldNames().get(field(table, name));
        OrderBook book = orderId.map(column)
                .map(OrderBook::byOrder)
                .orElseGet(OrderBook::byLevel)
                .side(column.apply(side))
                .price(column.apply(price))
                .size(column.apply(size))
                .depth(depth);
        if (namesAction || orderId.isPresent() || table.getField(action.getSimple(), false, false) != null) {
            book = book.action(column.apply(action));
        }
        book = newOrderId.map(column).map(book::newOrderId).orElse(book);
        book = onlyChanges ? book.onlyChanges() : book;
        return time.isPresent() ? book.inTimeOrder() : book;
    }

    @Override
    List<SqlIdentifier> columns() {
        return Stream.of(
                        partition.stream(),
                        Stream.of(side, price, size),
                        orderId.stream(),
                        newOrderId.stream(),
                        time.stream())
                .flatMap(each -> each)
                .toList();
    }

    @Override
    Map<SqlIdentifier, Use> columnUses() {
        Map<SqlIdentifier, Use> uses = new LinkedHashMap<>();
        uses.put(action, Use.TEXT);
        uses.put(side, Use.TEXT);
        uses.put(price, Use.NUMBER);
        uses.put(size, Use.NUMBER);
        time.ifPresent(name -> uses.put(name, Use.TIME));
        return uses;
    }

    @Override
    RelDataType rowType(RelDataType table, RelDataTypeFactory types) {
        RelDataTypeFactory.Builder row = types.builder().addAll(table.getFieldList());
        for (Column column : addedColumns()) {
            RelDataType type = switch (column.type().family()) {
                case DECIMAL -> table.getFieldList().get(field(table, price)).getType();
                case INT64 ->
                    EngineAggregate.total(
                            table.getFieldList().get(field(table, size)).getType(), types);
                default -> SqlTypes.of(column.type(), types);
            };
            row.add(column.name(), types.createTypeWithNullability(type, true));
        }
        return row.uniquify().build();
    }

    private List<Column> addedColumns() {
        try {
            List<Column> all =
                    OrderBook.byLevel().depth(depth).resultSchema(PROBE).columns();
            return all.subList(PROBE.columns().size(), all.size());
        } catch (IllegalArgumentException e) {
            throw SqlText.refuse(place, String.valueOf(e.getMessage()));
        }
    }
}
