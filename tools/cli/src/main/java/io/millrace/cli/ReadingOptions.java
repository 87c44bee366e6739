package io.millrace.cli;

import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.connectors.spelling.ZeroSide;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say which columns to read, and how. */
final class ReadingOptions {
    static final String SIZE_IS = "--size-is";
    static final String EMPTY_SIDE = "--empty-side";

    @Option(names = "--time", paramLabel = "COL[,COL]", description = "The time column, or a date and a time column.")
    private @Nullable String time;

    @Option(names = "--symbol", paramLabel = "COL[,COL]", description = "The symbol column, or several to be joined.")
    private @Nullable String symbol;

    @Option(
            names = "--price",
            paramLabel = "COL|bid|ask|mid",
            description = "The price column, or the price to take of quotes.")
    private @Nullable String price;

    @Option(names = "--size", paramLabel = "COL", description = "The size column.")
    private @Nullable String size;

    @Option(
            names = "--size-is",
            paramLabel = "signed|net|running|none",
            description =
                    "Sizes have the side as their sign, are summed with their signs, are a running total, or are none.")
    private @Nullable SizeMeaning sizeMeaning;

    @Option(names = "--bid", paramLabel = "COL", description = "The quotes' bid column.")
    private @Nullable String bid;

    @Option(names = "--ask", paramLabel = "COL", description = "The quotes' ask column.")
    private @Nullable String ask;

    @Option(
            names = "--empty-side",
            paramLabel = "keep|clear",
            description = "A quote's empty bid or ask is unchanged, or is gone.")
    private @Nullable EmptySide emptySide;

    @Option(
            names = "--zero-side",
            paramLabel = "empty|price",
            description = "A bid or an ask of 0 stands for an empty cell, or is a price.")
    private @Nullable ZeroSide zeroSide;

    @Option(names = "--close", paramLabel = "COL", description = "Each row is a bar, and this column is its close.")
    private @Nullable String close;

    @Option(
            names = "--sequence",
            paramLabel = "COL",
            description = "The column that orders a file's rows of equal time.")
    private @Nullable String sequence;

    @Option(
            names = "--rows",
            paramLabel = "PATH",
            description = "The keys that lead to the arrays of rows in JSON, as in events.trades.")
    private @Nullable String rows;

    @Option(
            names = "--columns",
            paramLabel = "a,b,_,c",
            description = "Name the leading columns of an input without a header; _ skips one.")
    private @Nullable String columns;

    @Option(
            names = "--time-format",
            paramLabel = "FORMAT",
            description = "s, ms, us or ns for numbers, or a pattern such as 'dd/MM/yyyy HH:mm:ss'.")
    private @Nullable String timeFormat;

    @Option(
            names = "--date",
            paramLabel = "DATE",
            converter = Dates.class,
            description = "Times are of this day, as in 2013-10-07.")
    private @Nullable LocalDate date;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy|ymd",
            description = "How to read 01/02/2024, where no date in the input settles it.")
    private @Nullable DateOrder dateOrder;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark, where no number in the input settles 1.234 or 1,234.")
    private @Nullable DecimalMark decimalMark;

    @Option(
            names = "--input-zone",
            paramLabel = "ZONE",
            converter = Zones.class,
            description = "The zone of times without an offset (default: --zone).")
    private @Nullable ZoneId inputZone;

    @Option(
            names = "--name",
            paramLabel = "SYMBOL",
            description =
                    "The symbol of an input with no symbol column (default: the file's name). '{file}' and '{dir}' name each file or member of a zip.")
    private @Nullable String name;

    @Option(
            names = "--price-factor",
            paramLabel = "FACTOR",
            converter = Factors.class,
            description = "Multiply each price by this, as in 0.0001.")
    private @Nullable BigDecimal priceFactor;

    @Option(
            names = "--type",
            paramLabel = "COL=TYPE",
            description = "A column's type, as in 'price=decimal(18,4)' or 'symbol=text(32)'.")
    private List<String> types = new ArrayList<>();

    @Option(names = "--strict", description = "Stop at the first unreadable row.")
    private boolean strict;

    RowInput.Builder settings(ZoneId defaultZone) {
        return RowInput.builder()
                .settingNames(Flags.NAMES)
                .options(ReadOptions.NONE
                        .with(ReadOption.TIME, time)
                        .with(ReadOption.SYMBOL, symbol)
                        .with(ReadOption.PRICE, price)
                        .with(ReadOption.SIZE, size)
                        .with(ReadOption.BID, bid)
                        .with(ReadOption.ASK, ask)
                        .with(ReadOption.INPUT_ZONE, Objects.requireNonNullElse(inputZone, defaultZone))
                        .with(ReadOption.TYPE, parsedTypes())
                        .with(ReadOption.COLUMNS, columns == null ? null : List.of(columns.split(",", -1)))
                        .with(ReadOption.PRICE_FACTOR, priceFactor)
                        .with(ReadOption.TIME_FORMAT, timeFormat)
                        .with(ReadOption.DATE, date)
                        .with(ReadOption.DATE_ORDER, dateOrder)
                        .with(ReadOption.DECIMAL, decimalMark)
                        .with(ReadOption.NAME, name)
                        .with(ReadOption.SIZE_IS, sizeMeaning)
                        .with(ReadOption.EMPTY_SIDE, emptySide)
                        .with(ReadOption.ZERO_SIDE, zeroSide)
                        .with(ReadOption.CLOSE, close)
                        .with(ReadOption.ROWS, rows)
                        .with(ReadOption.SEQUENCE, sequence)
                        .with(ReadOption.STRICT, strict));
    }

    boolean saysWhatSizesAre() {
        return sizeMeaning != null;
    }

    /** Those that were given, by name. {@code --strict} changes no row, so a run that it stopped may resume without. */
    Map<String, String> spelled() {
        Map<String, String> spelled = new TreeMap<>();
        BiConsumer<String, @Nullable Object> put =
                (option, value) -> spelled.compute(option, (key, none) -> Objects.toString(value, null));
        chosenColumns().forEach((role, column) -> spelled.put("--" + role.columnName(), column));
        parsedTypes().forEach((column, type) -> spelled.put("--type " + column, type.toString()));
        put.accept("--columns", columns);
        put.accept("--time-format", timeFormat);
        put.accept("--date", date);
        put.accept("--date-order", dateOrder);
        put.accept("--decimal", decimalMark);
        put.accept("--input-zone", inputZone == null ? null : Zones.spell(inputZone));
        put.accept("--name", name);
        put.accept("--price-factor", priceFactor == null ? null : priceFactor.stripTrailingZeros());
        // What only allays a doubt changes no row either, so a run may resume with it.
        put.accept(
                SIZE_IS,
                sizeMeaning == null || sizeMeaning == SizeMeaning.NET
                        ? null
                        : sizeMeaning.name().toLowerCase(Locale.ROOT));
        put.accept(EMPTY_SIDE, emptySide == EmptySide.KEEP ? "keep" : null);
        put.accept("--zero-side", zeroSide == ZeroSide.EMPTY ? "empty" : null);
        put.accept("--close", close);
        put.accept("--sequence", sequence);
        put.accept("--rows", rows);
        return spelled;
    }

    private Map<Role, String> chosenColumns() {
        Map<Role, String> chosen = new TreeMap<>();
        for (Role role : Role.values()) {
            String column = switch (role) {
                case TIME -> time;
                case SYMBOL -> symbol;
                case PRICE -> price;
                case SIZE -> size;
                case BID -> bid;
                case ASK -> ask;
                case OPEN, HIGH, LOW, VWAP, TRADES -> null;
            };
            if (column != null) {
                chosen.put(role, column);
            }
        }
        return chosen;
    }

    private Map<String, ColumnType> parsedTypes() {
        Map<String, ColumnType> parsed = new TreeMap<>();
        for (String type : types) {
            int equals = type.lastIndexOf('=');
            if (equals < 1) {
                throw CommandException.usage(
                        "--type " + type + " needs a column and a type, as in --type 'price=decimal(18,4)'.");
            }
            try {
                if (parsed.put(type.substring(0, equals), ColumnType.parse(type.substring(equals + 1))) != null) {
                    throw CommandException.usage(
                            "--type names " + type.substring(0, equals) + " twice. Give one type.");
                }
            } catch (IllegalArgumentException e) {
                throw CommandException.usage("--type " + type + ": " + e.getMessage() + ".");
            }
        }
        return parsed;
    }

    static final class Dates implements ITypeConverter<LocalDate> {
        @Override
        public LocalDate convert(String text) {
            try {
                return LocalDate.parse(text);
            } catch (DateTimeParseException e) {
                throw new TypeConversionException("'" + text + "' is no date; write it as in 2013-10-07");
            }
        }
    }

    static final class Factors implements ITypeConverter<BigDecimal> {
        @Override
        public BigDecimal convert(String text) {
            try {
                return new BigDecimal(text);
            } catch (NumberFormatException e) {
                throw new TypeConversionException("'" + text + "' is no number; write it as in 0.0001");
            }
        }
    }
}
