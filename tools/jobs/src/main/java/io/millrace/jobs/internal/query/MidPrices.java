package io.millrace.jobs.internal.query;

import io.millrace.Flow;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;

/** Gives each quote that has both sides a price: their exact mean. */
final class MidPrices implements RowMapper {
    private final Schema quotes;
    private final Schema priced;
    private final DecimalColumn bid;
    private final DecimalColumn ask;
    private final DecimalColumn price;
    private final RowMapper copy;
    private final Decimal half = new Decimal().set(5, 1);
    private final Decimal sum = new Decimal();
    private final Decimal other = new Decimal();

    private MidPrices(Schema quotes, Schema priced) {
        this.quotes = quotes;
        this.priced = priced;
        bid = quotes.decimal("bid");
        ask = quotes.decimal("ask");
        price = priced.decimal("price");
        copy = Copies.of(
                quotes.columns(),
                quotes.columns().stream()
                        .map(column -> priced.column(column.name()))
                        .toList());
    }

    /** The quotes that have a mean, with it as the column {@code price} after their symbol. */
    static Flow of(Flow quotes) {
        DecimalColumn bid = quotes.schema().decimal("bid");
        DecimalColumn ask = quotes.schema().decimal("ask");
        int scale = Math.min(Math.max(bid.type().scale(), ask.type().scale()) + 1, ColumnType.MAX_DIGITS);
        Schema.Builder builder = Schema.builder();
        for (Column column : quotes.schema().columns()) {
            builder.column(column.name(), column.type());
            if (column.name().equals("symbol")) {
                builder.decimal("price", ColumnType.MAX_DIGITS, scale);
            }
        }
        Schema priced = builder.build();
        return quotes.filter(row -> !row.isNull(bid) && !row.isNull(ask))
                .map(priced, new MidPrices(quotes.schema(), priced));
    }

    @Override
    public RowMapper forWorker() {
        return new MidPrices(quotes, priced);
    }

    @Override
    public void map(Row row, RowBuilder into) {
        copy.map(row, into);
        into.set(price, row.get(bid, sum).add(row.get(ask, other)).multiply(half));
    }
}
