package io.millrace.connectors.spelling;

import io.millrace.diagnostic.Setting;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One thing that a user can say about how inputs are to be read. An ordinary file needs none.
 *
 * @param <T> the type of its value in {@link ReadOptions}
 */
@SuppressWarnings("UnusedTypeParameter") // ReadOptions uses it.
public final class ReadOption<T> extends Setting {
    /** The column of event time. {@code "day,clock"} joins a date and a time of day, and {@link #NO_TIME} says that there is none. */
    public static final ReadOption<String> TIME = new ReadOption<>("time");

    /** The value of {@link #TIME} for rows that have no event time, whatever their columns are called. */
    public static final String NO_TIME = "none";

    /** The column of symbols, or several with commas between them, which are joined. */
    public static final ReadOption<String> SYMBOL = new ReadOption<>("symbol");

    /** The column of prices; or {@code bid}, {@code ask} or {@code mid}, to take that of quotes. */
    public static final ReadOption<String> PRICE = new ReadOption<>("price");

    /** The column of sizes. */
    public static final ReadOption<String> SIZE = new ReadOption<>("size");

    /** The column of bids. */
    public static final ReadOption<String> BID = new ReadOption<>("bid");

    /** The column of asks. */
    public static final ReadOption<String> ASK = new ReadOption<>("ask");

    /** Each row is a bar, and this column is its close. */
    public static final ReadOption<String> CLOSE = new ReadOption<>("close");

    /** What the sizes are. By default each is a trade's own, and those that look otherwise are refused. */
    public static final ReadOption<SizeMeaning> SIZE_IS = new ReadOption<>("size_is");

    /** What an empty bid or ask means. */
    public static final ReadOption<EmptySide> EMPTY_SIDE = new ReadOption<>("empty_side");

    /** What a bid or an ask of 0 is. */
    public static final ReadOption<ZeroSide> ZERO_SIDE = new ReadOption<>("zero_side");

    /** The column of whole numbers that orders a file's neighbouring rows of equal time. */
    public static final ReadOption<String> SEQUENCE = new ReadOption<>("sequence");

    /** The dotted keys that lead to the arrays of rows in JSON, as in {@code "events.trades"}. */
    public static final ReadOption<String> ROWS = new ReadOption<>("rows");

    /** The inputs have no header, and these are their leading columns. {@code _} skips one. */
    public static final ReadOption<List<String>> COLUMNS = new ReadOption<>("columns");

    /** {@code s}, {@code ms}, {@code us} or {@code ns}, or a pattern of {@link java.time.format.DateTimeFormatter}. */
    public static final ReadOption<String> TIME_FORMAT = new ReadOption<>("time_format");

    /** The day of times that have none. */
    public static final ReadOption<LocalDate> DATE = new ReadOption<>("date");

    /** How to read {@code 01/02/2024}, where no date in the input settles it. */
    public static final ReadOption<DateOrder> DATE_ORDER = new ReadOption<>("date_order");

    /** How to read {@code 1.234} and {@code 1,234}, where no number in the input settles it. */
    public static final ReadOption<DecimalMark> DECIMAL = new ReadOption<>("decimal");

    /** The zone of times that have no offset. */
    public static final ReadOption<ZoneId> INPUT_ZONE = new ReadOption<>("input_zone");

    /** The symbol of an input that has no column for it. <code>{file}</code> and <code>{dir}</code> stand for those of each file. */
    public static final ReadOption<String> NAME = new ReadOption<>("name");

    /** What each price is multiplied by, exactly. */
    public static final ReadOption<BigDecimal> PRICE_FACTOR = new ReadOption<>("price_factor");

    /** The types of some columns, in place of what the data shows. A value that does not fit is rejected. */
    public static final ReadOption<Map<String, ColumnType>> TYPE = new ReadOption<>("type");

    /** The first event time that is read. Earlier rows are passed over, and typed inputs skip their batches. */
    public static final ReadOption<Instant> SINCE = new ReadOption<>("since");

    /** The event time before which reading ends. A row at this very time is passed over. */
    public static final ReadOption<Instant> UNTIL = new ReadOption<>("until");

    /** Whether files are read on as they grow or are rotated, and folders as files appear. What a file has when it is found is read as a batch. */
    public static final ReadOption<Boolean> FOLLOW = new ReadOption<>("follow");

    /** Whether reading stops at the first unreadable row. */
    public static final ReadOption<Boolean> STRICT = new ReadOption<>("strict");

    private ReadOption(String key) {
        super(key, "ReadOption." + key.toUpperCase(Locale.ROOT));
    }
}
