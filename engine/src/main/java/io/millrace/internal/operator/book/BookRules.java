package io.millrace.internal.operator.book;

import io.millrace.extension.BookAction;
import io.millrace.row.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an order book.
 *
 * @param columns the input's columns that were named. The others have their usual names, or are absent.
 * @param actions the user's own spellings, in lower case
 * @param sides the user's own spellings of the bid and the ask, or none
 */
public record BookRules(
        Map<Field, String> columns,
        Map<String, BookAction> actions,
        List<String> sides,
        int depth,
        boolean onlyChanges,
        boolean inTimeOrder) {
    /** The parts of a message. */
    public enum Field {
        ORDER_ID,
        NEW_ORDER_ID,
        ACTION,
        SIDE,
        PRICE,
        SIZE;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final BookRules BY_LEVEL = new BookRules(Map.of(), Map.of(), List.of(), 1, false, false);

    public boolean byOrder() {
        return columns.containsKey(Field.ORDER_ID);
    }

    /** The name of a field's column, or null if messages of this schema have none. */
    @Nullable
    String column(Field field, Schema messages) {
        boolean isUsual = switch (field) {
            case ORDER_ID, NEW_ORDER_ID -> false;
            case ACTION -> byOrder() || !actions.isEmpty() || messages.has(field.word());
            default -> true;
        };
        return columns.getOrDefault(field, isUsual ? field.word() : null);
    }

    /** Every spelling of an action. */
    Map<String, BookAction> actionSpellings() {
        Map<String, BookAction> all = new HashMap<>();
        spell(all, BookAction.ADD, "a add added open");
        // To a feed of levels, a new level has the size that it is given, even if one that fell out of view was never
        // deleted.
        spell(all, byOrder() ? BookAction.ADD : BookAction.MODIFY, "new insert");
        spell(
                all,
                BookAction.MODIFY,
                "m u modify modified update updated change changed replace replaced amend amended set");
        spell(all, BookAction.CANCEL, "c x e cancel canceled cancelled reduce reduced execute executed");
        spell(all, BookAction.DELETE, "d delete deleted remove removed done");
        spell(all, BookAction.CLEAR, "r clear reset");
        spell(all, BookAction.NONE, "t f n p q trade fill none");
        all.putAll(actions);
        return all;
    }

    /** Every spelling of a side, and whether it is the bid. */
    Map<String, Boolean> sideSpellings() {
        if (!sides.isEmpty()) {
            return Map.of(sides.get(0), true, sides.get(1), false);
        }
        Map<String, Boolean> all = new HashMap<>();
        spell(all, true, "b bid bids buy true");
        spell(all, false, "a s o ask asks sell offer false");
        return all;
    }

    private static <T> void spell(Map<String, T> all, T meaning, String words) {
        for (String word : words.split(" ", -1)) {
            all.put(word, meaning);
        }
    }
}
