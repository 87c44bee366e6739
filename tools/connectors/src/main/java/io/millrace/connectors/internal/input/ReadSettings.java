package io.millrace.connectors.internal.input;

import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.connectors.spelling.ZeroSide;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a user says about the inputs: the column and reading options of the command line. Immutable. An ordinary file
 * needs none. Settings are checked when the inputs are opened.
 */
public final class ReadSettings {
    private static final Pattern OPTION = Pattern.compile("(?<!\\S)--[a-z-]+");

    private final Map<Role, String> chosen;
    private final List<String> columns;
    private final @Nullable String timeFormat;
    private final @Nullable LocalDate date;
    private final @Nullable DateOrder dateOrder;
    private final @Nullable DecimalMark decimalMark;
    private final Map<String, String> ownOptions;
    private final ZoneId zone;
    private final @Nullable String name;
    private final @Nullable String defaultName;
    private final String source;
    private final BigDecimal priceFactor;
    private final Map<String, ColumnType> types;
    private final boolean strict;
    private final @Nullable SizeMeaning sizeMeaning;
    private final @Nullable EmptySide emptySide;
    private final @Nullable ZeroSide zeroSide;
    private final @Nullable String close;
    private final @Nullable String rows;
    private final @Nullable String sequence;
    private final @Nullable Where where;
    private final boolean secondary;
    private final @Nullable List<String> expected;

    private ReadSettings(Builder builder) {
        chosen = new EnumMap<>(builder.chosen);
        columns = builder.columns;
        timeFormat = builder.timeFormat;
        date = builder.date;
        dateOrder = builder.dateOrder;
        decimalMark = builder.decimalMark;
        ownOptions = Map.copyOf(builder.ownOptions);
        zone = builder.zone;
        name = builder.name;
        defaultName = builder.defaultName;
        source = builder.source;
        priceFactor = builder.priceFactor;
        types = new TreeMap<>(builder.types);
        strict = builder.strict;
        sizeMeaning = builder.sizeMeaning;
        emptySide = builder.emptySide;
        zeroSide = builder.zeroSide;
        close = builder.close;
        rows = builder.rows;
        sequence = builder.sequence;
        where = builder.where;
        secondary = builder.secondary;
        expected = null;
    }

    private ReadSettings(ReadSettings other, Map<Role, String> chosen, @Nullable List<String> expected) {
        this.chosen = chosen;
        this.expected = expected;
        columns = other.columns;
        timeFormat = other.timeFormat;
        date = other.date;
        dateOrder = other.dateOrder;
        decimalMark = other.decimalMark;
        ownOptions = other.ownOptions;
        zone = other.zone;
        name = other.name;
        defaultName = other.defaultName;
        source = other.source;
        priceFactor = other.priceFactor;
        types = other.types;
        strict = other.strict;
        sizeMeaning = other.sizeMeaning;
        emptySide = other.emptySide;
        zeroSide = other.zeroSide;
        close = other.close;
        rows = other.rows;
        sequence = other.sequence;
        where = other.where;
        secondary = other.secondary;
    }

    /** No options. */
    public static ReadSettings defaults() {
        return builder().build();
    }

    /** Starts with no options. */
    public static Builder builder() {
        return new Builder();
    }

    Optional<String> column(Role role) {
        return Optional.ofNullable(chosen.get(role));
    }

    /** These settings, as if an option had named a role's column. */
    ReadSettings choosing(Role role, String column) {
        Map<Role, String> more = new HashMap<>(chosen);
        more.put(role, column);
        return new ReadSettings(this, more, expected);
    }

    /** These settings, for columns that go by their own names, of which these are asked for. */
    ReadSettings expecting(List<String> names) {
        return new ReadSettings(
                this,
                chosen,
                names.stream()
                        .filter(column -> name == null || !UsualNames.isSymbol(column))
                        .toList());
    }

    /** The names that are asked for, if columns go by their own names and not by role. */
    Optional<List<String>> expected() {
        return Optional.ofNullable(expected);
    }

    List<String> columns() {
        return columns;
    }

    Optional<String> timeFormat() {
        return Optional.ofNullable(timeFormat);
    }

    Optional<LocalDate> date() {
        return Optional.ofNullable(date);
    }

    Optional<DateOrder> dateOrder() {
        return Optional.ofNullable(dateOrder);
    }

    Optional<DecimalMark> decimalMark() {
        return Optional.ofNullable(decimalMark);
    }

    /** A message with each option called as it is for these inputs. */
    String reword(String message) {
        return ownOptions.isEmpty()
                ? message
                : OPTION.matcher(message)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(ownOptions.getOrDefault(found.group(), found.group())));
    }

    ZoneId zone() {
        return zone;
    }

    Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** The symbol of an input that has no column for it. */
    String instrument(Input input) {
        return name().map(given -> InstrumentNames.fill(given, input))
                .or(() -> Optional.ofNullable(defaultName))
                .orElseGet(() -> Layout.nameOf(input));
    }

    Optional<SizeMeaning> sizeMeaning() {
        return Optional.ofNullable(sizeMeaning);
    }

    boolean sizeIs(SizeMeaning meaning) {
        return sizeMeaning == meaning;
    }

    Optional<EmptySide> emptySide() {
        return Optional.ofNullable(emptySide);
    }

    Optional<ZeroSide> zeroSide() {
        return Optional.ofNullable(zeroSide);
    }

    Optional<String> close() {
        return Optional.ofNullable(close);
    }

    Optional<String> rows() {
        return Optional.ofNullable(rows);
    }

    Optional<String> sequence() {
        return Optional.ofNullable(sequence);
    }

    Optional<Where> where() {
        return Optional.ofNullable(where);
    }

    boolean isSecondary() {
        return secondary;
    }

    /** The side of the book that {@code --price} names, which is meant unless the input has a column of that very name. */
    Optional<Role> priceSide() {
        return column(Role.PRICE).flatMap(Role::named).filter(role -> role == Role.BID || role == Role.ASK);
    }

    /** Whether {@code --price} asks for the mean of bid and ask, which is meant unless the input has a column of that name. */
    boolean isPriceMid() {
        return column(Role.PRICE).filter("mid"::equalsIgnoreCase).isPresent();
    }

    String source() {
        return source;
    }

    BigDecimal priceFactor() {
        return priceFactor;
    }

    Map<String, ColumnType> types() {
        return types;
    }

    boolean isStrict() {
        return strict;
    }

    /** Collects options. */
    public static final class Builder {
        private final Map<Role, String> chosen = new EnumMap<>(Role.class);
        private final Map<String, ColumnType> types = new TreeMap<>();
        private List<String> columns = List.of();
        private @Nullable String timeFormat;
        private @Nullable LocalDate date;
        private @Nullable DateOrder dateOrder;
        private @Nullable DecimalMark decimalMark;
        private final Map<String, String> ownOptions = new TreeMap<>();
        private ZoneId zone = ZoneOffset.UTC;
        private @Nullable String name;
        private @Nullable String defaultName;
        private String source = "";
        private BigDecimal priceFactor = BigDecimal.ONE;
        private boolean strict;
        private @Nullable SizeMeaning sizeMeaning;
        private @Nullable EmptySide emptySide;
        private @Nullable ZeroSide zeroSide;
        private @Nullable String close;
        private @Nullable String rows;
        private @Nullable String sequence;
        private @Nullable Where where;
        private boolean secondary;

        private Builder() {}

        /**
         * {@code --time}, {@code --symbol}, {@code --price}, {@code --size}: the input's column for a role. For the time,
         * {@code "day,clock"} names a column of dates and one of times of day. For the symbol, several columns are joined. The
         * price may be {@code bid}, {@code ask} or {@code mid}; for the last, the source gets the bid and the ask in its place.
         */
        public Builder column(Role role, String column) {
            chosen.put(role, column);
            return this;
        }

        /** {@code --columns}: the inputs have no header, and these are their leading columns. {@code _} skips one. */
        public Builder columns(List<String> names) {
            columns = List.copyOf(names);
            return this;
        }

        /**
         * {@code --time-format}: {@code s}, {@code ms}, {@code us} or {@code ns} for numbers, or a pattern of {@link
         * java.time.format.DateTimeFormatter}.
         */
        public Builder timeFormat(String format) {
            timeFormat = format;
            return this;
        }

        /** {@code --date}: the day of times that have none. */
        public Builder date(LocalDate day) {
            date = day;
            return this;
        }

        /** {@code --date-order}: how to read {@code 01/02/2024}. By default the input's dates must settle it. */
        public Builder dateOrder(DateOrder order) {
            dateOrder = order;
            return this;
        }

        /** {@code --decimal}: how to read {@code 1.234} and {@code 1,234}. By default the input's numbers must settle it. */
        public Builder decimalMark(DecimalMark mark) {
            decimalMark = mark;
            return this;
        }

        /** Has messages name an option of these inputs' own, such as {@code --quote-time}, in place of a usual one. */
        public Builder ownOption(String usual, String own) {
            ownOptions.put(usual, own);
            return this;
        }

        /** {@code --input-zone}: the zone of times that have no offset. The default is UTC. */
        public Builder zone(ZoneId inputZone) {
            zone = inputZone;
            return this;
        }

        /** {@code --name}: the symbol of an input with no symbol column. The default is the name of its file.
         * In it, <code>{file}</code> stands for the name of each file or member of a zip, and <code>{dir}</code> for that of its directory.
         */
        public Builder name(String symbol) {
            name = symbol;
            return this;
        }

        /** The symbol of an input with no symbol column and no {@link #name}, in place of the name of its file. */
        public Builder defaultName(String symbol) {
            defaultName = symbol;
            return this;
        }

        /** Which source to read of an earlier run whose journal has several. */
        public Builder source(String sourceName) {
            source = sourceName;
            return this;
        }

        /** {@code --price-factor}: what each price is multiplied by, exactly. */
        public Builder priceFactor(BigDecimal factor) {
            priceFactor = factor;
            return this;
        }

        /**
         * {@code --type}: the type of a column, named by its role or as the input names it. A value that does not fit is
         * rejected. For a price or size, {@code int64} stands for {@code decimal(18,0)}.
         */
        public Builder type(String column, ColumnType type) {
            types.put(column, type);
            return this;
        }

        /** {@code --strict}: whether an unreadable row stops the pump with an {@link InputException}. */
        public Builder strict(boolean stopAtUnreadableRow) {
            strict = stopAtUnreadableRow;
            return this;
        }

        /** {@code --size-is}: what the sizes are. By default each is a trade's own, and those that look otherwise are refused. */
        public Builder sizeIs(SizeMeaning meaning) {
            sizeMeaning = meaning;
            return this;
        }

        /** {@code --empty-side}: what an empty bid or ask means. By default, quotes that leave that in doubt are refused. */
        public Builder emptySide(EmptySide meaning) {
            emptySide = meaning;
            return this;
        }

        /** {@code --zero-side}: what a bid or an ask of 0 is. By default, quotes in which that matters are refused. */
        public Builder zeroSide(ZeroSide meaning) {
            zeroSide = meaning;
            return this;
        }

        /** {@code --close}: the rows are bars, and this column has the last price of each. */
        public Builder close(String column) {
            close = column;
            return this;
        }

        /** {@code --rows}: the dotted keys that lead to the arrays of rows in JSON, or the last of those keys. */
        public Builder rows(String path) {
            rows = path;
            return this;
        }

        /** {@code --sequence}: the column of whole numbers that orders a file's rows of equal time. */
        public Builder sequence(String column) {
            sequence = column;
            return this;
        }

        /** {@code --where}: the condition that rows must meet. */
        public Builder where(Where condition) {
            where = condition;
            return this;
        }

        /** Says that {@link #rows} and {@link #sequence} were given for other inputs, and apply to these only if they fit. */
        public Builder secondary() {
            secondary = true;
            return this;
        }

        /** Makes the settings. */
        public ReadSettings build() {
            return new ReadSettings(this);
        }
    }
}
