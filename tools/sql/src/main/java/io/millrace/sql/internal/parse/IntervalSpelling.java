package io.millrace.sql.internal.parse;

import static io.millrace.sql.internal.parse.ColumnWords.inPlaceOf;
import static io.millrace.sql.internal.parse.ColumnWords.wordOf;

import io.millrace.sql.query.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** Turns the tokens of {@code INTERVAL '1 hour 30 minutes'}, {@code INTERVAL 250 MILLISECONDS} and the like into those of standard intervals. */
final class IntervalSpelling implements SqlParserImplConstants {
    private static final String NUMBER = "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)";
    private static final Pattern TERM = Pattern.compile(
            "\\s*(?:([-+]?)(\\d+):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d+)?))?|(" + NUMBER + ")\\s*([a-z]+))\\s*");
    private static final int NANO_DIGITS = 9;

    /** @param size in months if its standard unit is of the calendar's months, and else in seconds */
    private record Unit(int kind, BigDecimal size, Set<String> names) {
        Unit(int kind, String size, String names) {
            this(kind, new BigDecimal(size), ColumnWords.words(names));
        }

        boolean isMonths() {
            return kind == YEAR || kind == QUARTER || kind == MONTH;
        }

        boolean isBelowSecond() {
            return size.compareTo(BigDecimal.ONE) < 0;
        }
    }

    private static final List<Unit> UNITS = List.of(
            new Unit(YEAR, "12", "year years y yr yrs"),
            new Unit(QUARTER, "3", "quarter quarters"),
            new Unit(MONTH, "1", "month months mon mons"),
            new Unit(WEEK, "604800", "week weeks w"),
            new Unit(DAY, "86400", "day days d"),
            new Unit(HOUR, "3600", "hour hours h hr hrs"),
            new Unit(MINUTE, "60", "minute minutes m min mins"),
            new Unit(SECOND, "1", "second seconds s sec secs"),
            new Unit(SECOND, "1e-3", "millisecond milliseconds ms msec msecs"),
            new Unit(SECOND, "1e-6", "microsecond microseconds us usec usecs"),
            new Unit(SECOND, "1e-9", "nanosecond nanoseconds ns"));

    private final List<Token> in;
    private final List<Token> out = new ArrayList<>();

    private IntervalSpelling(List<Token> in) {
        this.in = in;
    }

    static List<Token> standardize(List<Token> written) {
        IntervalSpelling spelling = new IntervalSpelling(written);
        for (int i = 0; i < written.size(); ) {
            i = spelling.take(i);
        }
        return spelling.out;
    }

    /** Passes on what begins at an index, and returns the index after that. */
    private int take(int i) {
        Token token = in.get(i);
        if (token.kind == QUOTED_STRING && kind(i + 1) == COLON && kind(i + 2) == COLON && kind(i + 3) == INTERVAL) {
            out.add(inPlaceOf(token, INTERVAL, "INTERVAL"));
            addText(token, in.get(i + 3));
            return i + 4;
        }
        if (token.kind == QUOTED_STRING
                && kind(i - 1) == LPAREN
                && kind(i + 1) == COMMA
                && i > 1
                && wordOf(in.get(i - 2)).equals("time_bucket")) {
            out.add(inPlaceOf(token, INTERVAL, "INTERVAL"));
            addText(token, token);
            return i + 1;
        }
        out.add(token);
        return token.kind == INTERVAL ? afterKeyword(i + 1) : i + 1;
    }

    private int afterKeyword(int first) {
        int amount = kind(first) == MINUS || kind(first) == PLUS ? first + 1 : first;
        out.addAll(in.subList(first, amount));
        int end = endOfAmount(amount);
        // After the quotes only a unit's full name counts, since a short one may be an alias.
        Optional<Unit> unit = end < in.size()
                        && wordOf(in.get(end))
                                .matches("years?|quarters?|months?|weeks?|days?|hours?|minutes?|\\w*seconds?")
                ? unit(wordOf(in.get(end)))
                : Optional.empty();
        if (unit.isEmpty() && kind(amount) == QUOTED_STRING) {
            addText(in.get(amount), in.get(amount));
            return end;
        }
        if (unit.isEmpty() || !unit.get().isBelowSecond()) {
            return amount;
        }
        String number = in.get(amount).image.replace("'", "").strip();
        Token last = in.get(end);
        if (number.matches(NUMBER)) {
            addLiteral(in.get(amount), new BigDecimal(number).multiply(unit.get().size), SECOND, last);
        } else {
            // INTERVAL (n) MILLISECOND becomes ((n) * INTERVAL '0.001' SECOND).
            int keyword = out.size() - 1 - (amount - first);
            out.set(keyword, inPlaceOf(out.get(keyword), LPAREN, "("));
            out.addAll(in.subList(amount, end));
            out.add(inPlaceOf(last, STAR, "*"));
            out.add(inPlaceOf(last, INTERVAL, "INTERVAL"));
            addLiteral(last, unit.get().size, SECOND, last);
            out.add(inPlaceOf(last, RPAREN, ")"));
        }
        return end + 1;
    }

    /** The index after a literal, a name, or an expression in parentheses. */
    private int endOfAmount(int first) {
        int end = first;
        for (int depth = 0; end < in.size() && (end == first || depth > 0); end++) {
            depth += kind(end) == LPAREN ? 1 : kind(end) == RPAREN ? -1 : 0;
        }
        return kind(end) == DOT ? end + 2 : end;
    }

    /** Adds the amount and the unit of a text such as {@code '5 minutes'}. A whole number of one unit keeps that unit. */
    private void addText(Token quoted, Token last) {
        String text = wordOf(quoted).substring(1, quoted.image.length() - 1);
        List<Unit> units = new ArrayList<>();
        BigDecimal total = BigDecimal.ZERO;
        Matcher term = TERM.matcher(text);
        for (int at = 0; at == 0 || at < text.length(); at = term.end()) {
            if (!term.region(at, text.length()).lookingAt()) {
                throw unreadable(quoted);
            }
            boolean isClock = term.group(6) == null;
            Unit unit = unit(isClock ? "second" : term.group(6)).orElseThrow(() -> unreadable(quoted));
            total = total.add(isClock ? secondsOfClock(term) : new BigDecimal(term.group(5)).multiply(unit.size));
            units.add(unit);
        }
        Unit unit = units.get(0);
        if (units.stream().anyMatch(other -> other.isMonths() != unit.isMonths())
                || (unit.isMonths() && total.stripTrailingZeros().scale() > 0)) {
            throw refuse(
                    quoted,
                    "An interval has either whole months, or days and less. Add one after the other, as in ts + INTERVAL '1 month' + INTERVAL '2 days'.");
        }
        if (units.size() == 1
                && !unit.isBelowSecond()
                && total.remainder(unit.size).signum() == 0) {
            addLiteral(quoted, total.divideToIntegralValue(unit.size), unit.kind, last);
        } else {
            addLiteral(quoted, total, unit.isMonths() ? MONTH : SECOND, last);
        }
    }

    private static BigDecimal secondsOfClock(Matcher term) {
        BigDecimal sixty = BigDecimal.valueOf(60);
        BigDecimal seconds = new BigDecimal(term.group(2))
                .multiply(sixty)
                .add(new BigDecimal(term.group(3)))
                .multiply(sixty)
                .add(new BigDecimal(Objects.requireNonNullElse(term.group(4), "0")));
        return term.group(1).equals("-") ? seconds.negate() : seconds;
    }

    private void addLiteral(Token first, BigDecimal amount, int unit, Token last) {
        BigDecimal shortest = amount.stripTrailingZeros();
        if (shortest.scale() > NANO_DIGITS) {
            throw refuse(first, "An interval is a whole number of nanoseconds.");
        }
        out.add(inPlaceOf(first, QUOTED_STRING, "'" + shortest.toPlainString() + "'"));
        out.add(inPlaceOf(last, unit, last.image));
    }

    private static Optional<Unit> unit(String name) {
        return UNITS.stream().filter(unit -> unit.names.contains(name)).findFirst();
    }

    private int kind(int i) {
        return i >= 0 && i < in.size() ? in.get(i).kind : EOF;
    }

    private static SqlException unreadable(Token quoted) {
        return refuse(
                quoted,
                quoted.image
                        + " is no interval. Write it as in INTERVAL '5 minutes', INTERVAL '1 hour 30 minutes' or INTERVAL '5' MINUTE.");
    }

    private static SqlException refuse(Token token, String problem) {
        return new SqlException(token.beginLine, token.beginColumn, problem);
    }
}
