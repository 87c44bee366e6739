package io.millrace;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A naive order book, which keeps a list of what rests and adds its levels up anew for each message. A book by level has one entry for each level. */
final class BookModel {
    /** A message whose action is a letter. Any part may be null. */
    record Message(
            long millis,
            String key,
            String action,
            String side,
            BigDecimal price,
            BigDecimal size,
            Long id,
            Long newId) {
        /** Its columns as a sink shows them. */
        String line() {
            return Stream.of(millis, key, action, side, price, size, id, newId)
                    .map(BookModel::text)
                    .collect(Collectors.joining(","));
        }
    }

    private record Resting(Long id, String side, BigDecimal price, BigDecimal size) {}

    final List<String> results = new ArrayList<>();
    final List<String> setAside = new ArrayList<>();

    private final Map<String, List<Resting>> books = new HashMap<>();
    private final boolean byOrder;
    private final int depth;
    private final boolean onlyChanges;

    BookModel(boolean byOrder, int depth, boolean onlyChanges) {
        this.byOrder = byOrder;
        this.depth = depth;
        this.onlyChanges = onlyChanges;
    }

    private static String text(Object value) {
        return value instanceof BigDecimal number ? number.stripTrailingZeros().toPlainString() : String.valueOf(value);
    }

    void forget(String key) {
        books.remove(key);
    }

    void take(Message message) {
        List<Resting> book = books.computeIfAbsent(message.key, key -> new ArrayList<>());
        String before = show(book);
        String fault = apply(message, book);
        if (fault != null) {
            setAside.add(message.line() + "," + fault);
        } else if (!onlyChanges || !show(book).equals(before)) {
            results.add(message.line() + "," + show(book));
        }
    }

    private String apply(Message message, List<Resting> book) {
        switch (String.valueOf(message.action)) {
            case "R" -> book.clear();
            case "T" -> {}
            case "A", "M", "C", "D" -> {
                if (!message.action.equals("D") && message.size != null && message.size.signum() < 0) {
                    return "bad_size";
                }
                return byOrder ? applyToOrder(message, book) : applyToLevel(message, book);
            }
            default -> {
                return "unknown_action";
            }
        }
        return null;
    }

    private static String applyToOrder(Message message, List<Resting> book) {
        Resting old = book.stream()
                .filter(order -> order.id.equals(message.id))
                .findAny()
                .orElse(null);
        if (message.id == null || (old == null && !message.action.equals("A"))) {
            return "unknown_id";
        }
        if (message.action.equals("A") && missing(message, true) != null) {
            return missing(message, true);
        }
        Resting now = switch (message.action) {
            case "A" -> new Resting(message.id, message.side, message.price, message.size);
            case "M" ->
                new Resting(
                        Objects.requireNonNullElse(message.newId, message.id),
                        hasSide(message) ? message.side : old.side,
                        Objects.requireNonNullElse(message.price, old.price),
                        Objects.requireNonNullElse(message.size, old.size));
            default -> new Resting(old.id, old.side, old.price, rest(message, old.size));
        };
        book.removeIf(order -> order.id.equals(message.id) || order.id.equals(now.id));
        return keep(now, book);
    }

    private static String applyToLevel(Message message, List<Resting> book) {
        String fault = missing(message, message.action.equals("A") || message.action.equals("M"));
        if (fault != null) {
            return fault;
        }
        Resting old = book.stream()
                .filter(level -> level.side.equals(message.side) && level.price.compareTo(message.price) == 0)
                .findAny()
                .orElse(null);
        if (old == null && message.action.equals("C")) {
            return "unknown_level";
        }
        BigDecimal had = old == null ? BigDecimal.ZERO : old.size;
        BigDecimal size = switch (message.action) {
            case "A" -> had.add(message.size);
            case "M" -> message.size;
            default -> rest(message, had);
        };
        book.remove(old);
        return keep(new Resting(null, message.side, message.price, size), book);
    }

    private static String keep(Resting resting, List<Resting> book) {
        if (resting.size.signum() > 0) {
            book.add(resting);
        }
        return null;
    }

    private static BigDecimal rest(Message cancel, BigDecimal size) {
        return cancel.action.equals("D") || cancel.size == null || cancel.size.signum() == 0
                ? BigDecimal.ZERO
                : size.subtract(cancel.size);
    }

    private static boolean hasSide(Message message) {
        return "B".equals(message.side) || "A".equals(message.side);
    }

    private static String missing(Message message, boolean needsSize) {
        if (!hasSide(message)) {
            return "unknown_side";
        }
        if (message.price == null) {
            return "bad_price";
        }
        return needsSize && message.size == null ? "bad_size" : null;
    }

    private String show(List<Resting> book) {
        List<List<Map.Entry<BigDecimal, BigDecimal>>> sides =
                List.of(best(book, "B", Comparator.reverseOrder()), best(book, "A", Comparator.naturalOrder()));
        StringBuilder line = new StringBuilder();
        for (int level = 0; level < depth; level++) {
            for (var side : sides) {
                line.append(
                        level < side.size()
                                ? text(side.get(level).getKey()) + ","
                                        + text(side.get(level).getValue()) + ","
                                : "null,null,");
            }
        }
        double[] totals = sides.stream()
                .mapToDouble(side -> side.stream()
                        .mapToDouble(level -> level.getValue().doubleValue())
                        .sum())
                .toArray();
        return line
                + (book.isEmpty()
                        ? "null"
                        : Long.toString(Math.round(1e6 * (totals[0] - totals[1]) / (totals[0] + totals[1]))));
    }

    private List<Map.Entry<BigDecimal, BigDecimal>> best(
            List<Resting> book, String side, Comparator<BigDecimal> order) {
        Map<BigDecimal, BigDecimal> levels = new TreeMap<>(order);
        book.stream()
                .filter(each -> each.side.equals(side))
                .forEach(each -> levels.merge(each.price, each.size, BigDecimal::add));
        return levels.entrySet().stream().limit(depth).toList();
    }

    /** A sink's line as the model gives it: with no zeroes at the end of a number, and the imbalance in millionths. */
    static String normal(String line) {
        String[] values = line.split(",", -1);
        for (int i = 0; i < values.length; i++) {
            if (values[i].indexOf('.') >= 0) {
                BigDecimal number = new BigDecimal(values[i]);
                values[i] =
                        i == values.length - 1 ? Long.toString(Math.round(1e6 * number.doubleValue())) : text(number);
            }
        }
        return String.join(",", values);
    }
}
