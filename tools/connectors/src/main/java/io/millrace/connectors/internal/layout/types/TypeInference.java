package io.millrace.connectors.internal.layout.types;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnUse;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.TimestampReader;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.types.ValueWidths.Seen;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Decimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Infers one column's kind of type. It starts with all kinds, drops each that a value does not fit, and takes the best that is
 * left.
 */
final class TypeInference {
    private static final int DOUBLE_DIGITS = 15;
    private static final int PRINTED_DOUBLE_DIGITS = 17;

    /** Fewer words than this, at the start of a feed, do not show that a column has no numbers. */
    private static final int TELLING_VALUES = 10;

    private static final List<Family> BEST_FIRST =
            List.of(Family.BOOL, Family.TIMESTAMP, Family.INT64, Family.DECIMAL, Family.FLOAT64);
    static final Set<Family> NUMBERS = Set.of(Family.INT64, Family.DECIMAL, Family.FLOAT64);
    private static final Pattern IDENTIFIER =
            Pattern.compile("(?i:(.*[^a-z])?(id|seq|sequence|seqno|seqnum|(trade|order)id))|.*[a-z](Id|ID)");

    private final String name;
    private final ValueWidths widths;
    private final Set<Family> possible = EnumSet.copyOf(BEST_FIRST);
    private final ColumnUse use;
    private long values;
    private long numbers;
    private int integerDigits;
    private int decimals;
    private boolean journaled;
    private @Nullable String firstWord;

    TypeInference(String name, ColumnUse use, ValueWidths widths) {
        this.name = name;
        this.use = use;
        this.widths = widths;
        if (use != ColumnUse.BY_PROGRAM) {
            possible.remove(Family.INT64);
        }
    }

    /** Whether a query computes with the column, so that any spelling of a number will do, and a word is a fault of its row. */
    boolean isForArithmetic() {
        return use == ColumnUse.NUMBER && !UsualNames.isSymbol(name);
    }

    /**
     * Makes the consumer that observes this column in the records of one input.
     *
     * @param mayBeNumber whether the input's sample left that open
     */
    Consumer<Records> observer(Layout layout, ColumnRequest column, DecimalParser parser, boolean mayBeNumber) {
        int cell = layout.cell(column);
        Optional<Family> known = layout.table()
                .type(cell)
                .map(ColumnType::family)
                .filter(family -> family != Family.TEXT || !isForArithmetic());
        known.ifPresent(family -> {
            journaled = true;
            // Another input may have the same numbers in a roomier type.
            possible.removeIf(other -> other != family
                    && !(NUMBERS.contains(family) && BEST_FIRST.indexOf(other) > BEST_FIRST.indexOf(family)));
        });
        if (known.isEmpty() && UsualNames.isSymbol(name)) {
            possible.clear();
        }
        if (layout.isMultiplied(column)) {
            possible.remove(Family.INT64);
        }
        boolean measure = layout.isMeasure(column) || isForArithmetic();
        boolean clock = UsualNames.rank(Role.TIME, name) != UNUSUAL;
        TimestampReader times = new TimestampReader(layout, column);
        return record -> {
            TypedCell typed = CellValues.typed(record, cell);
            if (typed != null) {
                values++;
                widths.addText(Decimal.MAX_FORMAT_BYTES);
                if ((typed.holds(Family.INT64) || typed.holds(Family.DECIMAL))
                        && CellValues.parse(record, cell, parser)) {
                    addNumber(parser, typed.holds(Family.INT64));
                } else if (typed.holds(Family.FLOAT64)
                        && !possible.contains(Family.FLOAT64)
                        && CellValues.parse(record, cell, parser)) {
                    addNumber(parser, false);
                }
                return;
            }
            byte[] bytes = record.bytes();
            int from = record.start(cell);
            int to = record.end(cell);
            if (from == to) {
                return;
            }
            widths.addText(to - from);
            if (known.isEmpty() && use.passesOver(bytes, from, to)) {
                return;
            }
            values++;
            if (!CellSpellings.isTrueOrFalse(bytes, from, to)) {
                possible.remove(Family.BOOL);
            }
            if (known.isEmpty() && possible.contains(Family.TIMESTAMP) && !isTime(bytes, from, to, times, clock)) {
                possible.remove(Family.TIMESTAMP);
            }
            if ((measure || CellSpellings.isBareNumber(bytes, from, to)) && parser.parse(bytes, from, to)) {
                addNumber(parser, CellSpellings.isWhole(bytes, from, to));
                if (!mayBeNumber) {
                    // It is counted all the same, for the note that a few words made a column of numbers text.
                    possible.removeAll(NUMBERS);
                }
            } else {
                addWord(layout, record, cell);
            }
        };
    }

    /** An id may look like an epoch number, so such a number is a time only in a column that is named like one. */
    private static boolean isTime(byte[] bytes, int from, int to, TimestampReader times, boolean clock) {
        boolean spelt = CellSpellings.isLikeTimestamp(bytes, from, to) && !isOneNumber(bytes, from, to);
        return (spelt || (clock && TimeParser.plausibleUnit(bytes, from, to) != null))
                && times.parse(bytes, from, to) != UNREADABLE;
    }

    private static boolean isOneNumber(byte[] bytes, int from, int to) {
        int others = 0;
        for (int at = from; at < to; at++) {
            others += bytes[at] < '0' || bytes[at] > '9' ? 1 : 0;
        }
        return others <= 1 && CellSpellings.isBareNumber(bytes, from, to);
    }

    private void addNumber(DecimalParser number, boolean whole) {
        numbers++;
        integerDigits = Math.max(integerDigits, number.integerDigits());
        decimals = Math.max(decimals, number.decimals());
        widths.addNumber(number.integerDigits(), number.decimals());
        if (!whole || !number.isLong()) {
            possible.remove(Family.INT64);
        }
        if (integerDigits + decimals > ColumnType.MAX_DIGITS) {
            possible.remove(Family.DECIMAL);
        }
        if (number.significantDigits() > (whole ? DOUBLE_DIGITS : PRINTED_DOUBLE_DIGITS)
                || (possible.contains(Family.FLOAT64) && !number.isInRangeOfDouble())) {
            possible.remove(Family.FLOAT64);
        }
    }

    private void addWord(Layout layout, Records record, int cell) {
        possible.remove(Family.INT64);
        possible.remove(Family.DECIMAL);
        if (CellSpellings.notFinite(record.bytes(), record.start(cell), record.end(cell)) == 0) {
            possible.remove(Family.FLOAT64);
            if (firstWord == null) {
                firstWord = Excerpt.of(record.cell(cell)) + " on line " + record.line() + " of " + layout.inputName();
            }
        }
    }

    ColumnType type(Seen seen) {
        return switch (family(seen)) {
            case BOOL -> ColumnType.BOOL;
            case TIMESTAMP -> ColumnType.TIMESTAMP;
            case FLOAT64 -> ColumnType.FLOAT64;
            // A feed's first prices may happen to be whole, and it cannot start over.
            case INT64 ->
                seen == Seen.LIVE && !IDENTIFIER.matcher(name).matches() ? widths.decimalType(seen) : ColumnType.INT64;
            case DECIMAL -> widths.decimalType(seen);
            case TEXT -> widths.textType(seen);
        };
    }

    private Family family(Seen seen) {
        // Words such as 'NaN' or 'INF' are numbers only among numbers.
        return BEST_FIRST.stream()
                .filter(possible::contains)
                .filter(family -> journaled || (family == Family.FLOAT64 ? numbers : values) > 0)
                .findFirst()
                .orElseGet(() -> familyByUse(seen));
    }

    /** For a column that has no values, or whose values are of no one kind. */
    private Family familyByUse(Seen seen) {
        boolean mayBeStray = 2 * numbers >= values || (seen == Seen.LIVE && values < TELLING_VALUES);
        if (isForArithmetic()
                ? mayBeStray
                : use == ColumnUse.LIKELY_NUMBER && values == 0 && !UsualNames.isSymbol(name)) {
            return Family.DECIMAL;
        }
        return values > 0
                ? Family.TEXT
                : use == ColumnUse.TIME ? Family.TIMESTAMP : use == ColumnUse.TRUTH ? Family.BOOL : Family.TEXT;
    }

    /** Why a column of mostly numbers, or one that a query computes with, is text, if it is. */
    Optional<Message> whyText(Seen seen) {
        return family(seen) == Family.TEXT
                        && firstWord != null
                        && (isForArithmetic() || 2 * numbers > values)
                        && !UsualNames.isSymbol(name)
                ? Optional.of(Message.of(
                        "{} is text, since {} is no number. {} would set such rows aside.",
                        Excerpt.of(name),
                        firstWord,
                        ReadOption.TYPE.to("'" + name + "=" + widths.decimalType(seen) + "'")))
                : Optional.empty();
    }
}
