package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.checks.EventKindCheck.Word;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the first values of the columns that a job does not read. Under an unknown name, one may still tell kinds of event
 * apart, or instruments, which shows as a jump in price whenever it changes.
 */
final class UnreadColumnCheck implements RowCheck {
    private static final int MOST_ROWS = 2_000;

    /** A live input is judged at each of so many rows, and then each time that they have doubled. */
    private static final int FIRST_ROWS = 16;

    private static final int MOST_COLUMNS = 64;
    private static final int MOST_KINDS = 32;

    /** How far the price must jump between two instruments: as a part of itself, and as a multiple of its usual step within one. */
    private static final double LEAST_JUMP = 0.02;

    private static final double LEAST_JUMP_OF_TICKERS = 0.001;
    private static final double LEAST_JUMP_IN_STEPS = 5;

    /** Prices that lie this far apart, as a part of the greater, need not alternate to be two instruments'. */
    private static final double SURE_JUMP = 2.0 / 3;

    private static final int LEAST_SWITCHES = 3;
    private static final Pattern LIKE_TICKER = Pattern.compile("[A-Z]{2}[A-Z0-9./_-]{0,20}");

    private final List<String> columns;
    private final List<Integer> cells;
    private final int priceCell;
    private final int symbolCell;
    private final DecimalParser parser;
    private final Predicate<String> maySayKind;
    private final boolean seeksInstruments;
    private final boolean setsAside;
    private final List<Sampled> rows = new ArrayList<>();
    private @Nullable Message sign;
    private Ticker[] tickers = {};

    /** A column with one ticker in all of the sample, as in a file that is sorted by instrument. */
    private record Ticker(int cell, MutableBytes value) {}

    private record Sampled(long time, String symbol, double price, List<String> values) {}

    /** @param setsAside whether each row is judged by those so far, and not all by {@link #verdict} */
    UnreadColumnCheck(Layout layout, Predicate<String> maySayKind, boolean seeksInstruments, boolean setsAside) {
        this.setsAside = setsAside;
        this.maySayKind = maySayKind;
        this.seeksInstruments = seeksInstruments;
        columns = layout.columns();
        cells = layout.spareCells().stream().limit(MOST_COLUMNS).toList();
        priceCell = layout.cell(layout.has(Role.PRICE) ? Role.PRICE : Role.BID);
        symbolCell = layout.cell(Role.SYMBOL);
        parser = layout.newPlainParser(priceCell);
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        if (rows.size() < MOST_ROWS && !cells.isEmpty()) {
            rows.add(new Sampled(
                    time,
                    symbolCell == NO_CELL ? "" : record.cell(symbolCell),
                    CellValues.number(record, priceCell, parser),
                    cells.stream().map(record::cell).toList()));
            boolean isFull = rows.size() == MOST_ROWS;
            if (setsAside && (isFull || rows.size() <= FIRST_ROWS || Integer.bitCount(rows.size()) == 1)) {
                Message verdict = verdict();
                sign = verdict == null ? null : Message.of("the input {}", verdict);
            }
            if (isFull && seeksInstruments && symbolCell == NO_CELL) {
                tickers = soleTickers(record);
            }
        }
        for (Ticker ticker : tickers) {
            if (!CellValues.isEmpty(record, ticker.cell()) && !ticker.value().matches(record, ticker.cell())) {
                return InstrumentPartCheck.twoInstruments(
                        columns,
                        symbolCell,
                        record,
                        ticker.cell(),
                        ticker.value().toString(),
                        IntStream.of(ticker.cell()));
            }
        }
        return sign;
    }

    private Ticker[] soleTickers(Records last) {
        return IntStream.range(0, cells.size())
                .filter(place -> {
                    List<String> values = valuesAt(rows, place);
                    return values.size() == 1
                            && areLikeTickers(values)
                            && !isNeverName(columns.get(cells.get(place)))
                            && !areNoNames(values);
                })
                .mapToObj(place -> new Ticker(cells.get(place), new MutableBytes().add(last, cells.get(place))))
                .toArray(Ticker[]::new);
    }

    private static List<String> valuesAt(List<Sampled> rows, int place) {
        return rows.stream().map(row -> row.values().get(place)).distinct().toList();
    }

    @Override
    public @Nullable Message verdict() {
        for (int i = 0; i < cells.size(); i++) {
            String column = columns.get(cells.get(i));
            List<String> values = valuesAt(rows, i);
            Message kinds = values.size() <= MOST_KINDS && maySayKind.test(column) ? kinds(column, values) : null;
            if (kinds != null) {
                return Message.of("may hold other events than trades: {}", kinds);
            }
            if (seeksInstruments && mayBeNames(column, values) && splitsMostSymbols(i, values)) {
                return Message.of(
                        "may hold several instruments: its prices jump whenever {} changes. {}",
                        Excerpt.of(column),
                        InstrumentPartCheck.advice(columns, symbolCell, IntStream.of(cells.get(i))));
            }
        }
        return null;
    }

    /** Under an unknown name, a letter could be anything, so only words count. */
    private static @Nullable Message kinds(String column, List<String> values) {
        String trade = null;
        String other = null;
        for (String value : values) {
            Word word = value.length() > 1 ? Word.of(value) : Word.UNKNOWN;
            boolean isSide = VendorNames.hasWord("bid", value) || VendorNames.hasWord("ask", value);
            trade = trade == null && word == Word.TRADE ? value : trade;
            other = other == null && (isSide || word == Word.BOOK || word == Word.OTHER) ? value : other;
        }
        if (trade == null && other != null && VendorNames.hasWord("word.book", other)) {
            trade = values.stream()
                    .filter(value -> !value.isEmpty() && Word.of(value) == Word.UNKNOWN)
                    .findFirst()
                    .orElse(null);
        }
        return trade == null || other == null ? null : EventKindCheck.mixture(column, trade, other, trade);
    }

    private boolean mayBeNames(String column, List<String> values) {
        return values.size() > 1
                && (areLikeTickers(values) || (3 * values.size() <= 2 * rows.size() && !isNeverName(column)))
                && !areNoNames(values);
    }

    private static boolean isNeverName(String column) {
        return VendorNames.hasColumn("instrument.never", column);
    }

    private static boolean areNoNames(List<String> values) {
        return values.stream()
                .allMatch(value -> value.isEmpty()
                        || value.matches("(?i)true|false|-?\\d+[.,]\\d+")
                        || VendorNames.hasWord("word.neutral", value));
    }

    private static boolean areLikeTickers(List<String> values) {
        return values.stream().allMatch(LIKE_TICKER.asMatchPredicate());
    }

    /** Whether the column splits the prices of most symbols. A few may split by chance, or between the bid and the ask. */
    private boolean splitsMostSymbols(int place, List<String> values) {
        boolean areCodes = symbolCell != NO_CELL && values.stream().allMatch(value -> value.length() < 2);
        double leastJump = areCodes || isNeverName(columns.get(cells.get(place)))
                ? SURE_JUMP
                : symbolCell == NO_CELL && areLikeTickers(values) ? LEAST_JUMP_OF_TICKERS : LEAST_JUMP;
        List<List<Sampled>> varying = rows.stream().collect(Collectors.groupingBy(Sampled::symbol)).values().stream()
                .filter(ofSymbol -> valuesAt(ofSymbol, place).size() > 1)
                .toList();
        long split = varying.stream()
                .filter(ofSymbol -> splitsPrices(ofSymbol, place, leastJump, areLikeTickers(values)))
                .count();
        return 2 * split > varying.size();
    }

    /** Whether prices move little among the rows with one value, and much from one value to another. */
    private static boolean splitsPrices(List<Sampled> rows, int place, double leastJump, boolean likeTickers) {
        Map<String, Double> lastPrices = new HashMap<>();
        List<Double> steps = new ArrayList<>();
        List<Double> jumps = new ArrayList<>();
        boolean startsOver = false;
        boolean rises = false;
        Sampled before = null;
        for (Sampled row : rows) {
            if (row.price() > 0) {
                String value = row.values().get(place);
                Double last = lastPrices.put(value, row.price());
                if (last != null) {
                    steps.add(distance(last, row.price()));
                }
                if (before != null && !before.values().get(place).equals(value)) {
                    jumps.add(distance(before.price(), row.price()));
                    startsOver |= row.time() < before.time();
                } else if (before != null) {
                    rises |= row.time() > before.time();
                }
                before = row;
            }
        }
        if (jumps.isEmpty()) {
            return false;
        }
        double jump = jumps.stream().sorted().toList().get((jumps.size() - 1) / 2);
        if (steps.isEmpty()) {
            return likeTickers && jump >= SURE_JUMP;
        }
        double step = steps.stream().mapToDouble(one -> one).average().orElseThrow();
        boolean overlap =
                (jumps.size() >= LEAST_SWITCHES && jumps.size() >= lastPrices.size()) || (startsOver && rises);
        return jump >= Math.max(leastJump, LEAST_JUMP_IN_STEPS * step) && (overlap || jump >= SURE_JUMP);
    }

    private static double distance(double price, double other) {
        return Math.abs(price - other) / Math.max(price, other);
    }
}
