package io.millrace.internal.operator.book;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.book.BookRules.Field;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RowOperation;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Outline;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.SideContent;
import io.millrace.internal.plan.WatermarkEffect;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** The operation that gives each message with the best levels of its key's order book. */
public record BookOperation(KeyedInput input, BookRules rules, BookSchema columns, Schema schema)
        implements RowOperation {
    public static BookOperation of(KeyedInput input, BookRules rules) {
        BookSchema columns = new BookSchema(rules, input.schema());
        return new BookOperation(input, rules, columns, columns.results());
    }

    @Override
    public boolean inTimeOrder() {
        return rules.inTimeOrder();
    }

    @Override
    public boolean needsClock() {
        Expiry ttl = input.ttl();
        return ttl != null && ttl.onProcessingTime();
    }

    boolean expiresInEventTime() {
        return input.ttl() != null && !needsClock();
    }

    @Override
    public Identity identity() {
        List<Identity> spellings = new TreeMap<>(rules.actions())
                .entrySet().stream()
                        .map(each -> Identity.of("spelling")
                                .with("text", each.getKey())
                                .with("action", each.getValue().name().toLowerCase(Locale.ROOT)))
                        .toList();
        Identity identity = Identity.of("book")
                .with("key", key())
                .with("depth", rules.depth())
                .with("only_changes", rules.onlyChanges())
                .with("time_order", inTimeOrder())
                .with("sides", rules.sides())
                .with("spellings", spellings)
                .with("ttl", Expiry.identity(input.ttl()));
        for (Field field : Field.values()) {
            identity = identity.with(field.word(), rules.column(field, input.schema()));
        }
        return identity;
    }

    @Override
    public List<OperatorInput> create(OperatorContext context) {
        return List.of(inTimeOrder() ? new TimeOrderBook(context, this) : new ArrivalOrderBook(context, this));
    }

    @Override
    public Outline outline(Node node) {
        String kept = "each key's levels" + (rules.byOrder() ? " and orders" : "")
                + (inTimeOrder() ? Outline.AND_WAITING_ROWS : "");
        return new Outline(
                "book",
                identity().describe(),
                kept,
                input.ttl() == null ? "until messages remove them" : Expiry.life(input.ttl()));
    }

    @Override
    public SideContent contentOf(Plan.Output side) {
        return inTimeOrder() ? SideContent.RESULTS : SideContent.INPUT_ROWS;
    }

    @Override
    public WatermarkEffect watermarkEffect(Node node) {
        if (inTimeOrder()) {
            return WatermarkEffect.TIMING;
        }
        return expiresInEventTime() ? WatermarkEffect.RESULTS : WatermarkEffect.NONE;
    }

    @Override
    public boolean freesStateAtWatermarks() {
        return inTimeOrder() || expiresInEventTime();
    }
}
