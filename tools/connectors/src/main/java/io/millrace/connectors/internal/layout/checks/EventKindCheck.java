package io.millrace.connectors.internal.layout.checks;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.internal.layout.ColumnProbe;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.ArrayPaths;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a column such as {@code type}, which says what kind of event each row is. If it has several values, some rows may be
 * quotes or book updates and not trades.
 */
final class EventKindCheck implements RowCheck {
    /** A longer number is a time or an id, and no code for a kind. */
    private static final int MOST_CODE_DIGITS = 3;

    private static final int SOUGHT_RECORDS = 1_000_000;

    private static final Pattern BARE_NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern HARMLESS_IN_SHELL = Pattern.compile("[\\p{L}\\p{N} _.,:@/#<>()*+-]{1,60}");

    private final String column;
    private final int cell;
    private final boolean sure;
    private final boolean hasBookLetters;
    private final boolean hasStrike;
    private final Layout layout;
    private final PerValueCache<Event> events;
    private @Nullable Event established;
    private boolean hasSought;
    private @Nullable String soughtTrade;

    /** What a value is known to stand for. */
    enum Word {
        /** A quote, or a change to a book of orders. */
        BOOK,

        /** A message about the feed itself. */
        STATUS,

        /** Something with a price that may be no trade's, such as a quote or a ticker. */
        OTHER,

        TRADE,
        UNKNOWN;

        static Word of(String value) {
            if (VendorNames.hasWord("word.quote", value)) {
                return BOOK;
            }
            return Stream.of(BOOK, STATUS, OTHER, TRADE)
                    .filter(word -> VendorNames.hasWord("word." + word.name().toLowerCase(Locale.ROOT), value))
                    .findFirst()
                    .orElse(UNKNOWN);
        }
    }

    /** @param kind is equal for values that mean the same kind of event */
    private record Event(String value, Word word, String kind, boolean corrects, boolean cancels) {}

    private EventKindCheck(Layout layout, int cell) {
        List<String> columns = layout.columns();
        this.layout = layout;
        this.cell = cell;
        column = columns.get(cell);
        boolean hasOrders = VendorNames.hasAnyColumn("kind.orders", columns);
        hasBookLetters = VendorNames.hasColumn("kind.sure", column)
                && (hasOrders || VendorNames.hasAnyColumn("kind.side", columns));
        sure = VendorNames.hasColumn("kind.sure", column)
                || (hasOrders && UsualNames.leaf(column).length() > 1);
        hasStrike = VendorNames.hasAnyColumn("instrument.strike", columns);
        events = new PerValueCache<>(cell, this::event);
    }

    /** A check for each column with a name such as {@code type} or {@code channel}. */
    static List<EventKindCheck> of(Layout layout) {
        List<String> columns = layout.columns();
        return layout.spareCells().stream()
                .filter(cell -> isNamedForKinds(columns.get(cell)) && !ArrayPaths.isInElement(columns.get(cell)))
                .map(cell -> new EventKindCheck(layout, cell))
                .toList();
    }

    static boolean isNamedForKinds(String column) {
        return VendorNames.hasColumn("kind.sure", column) || VendorNames.hasColumn("kind.likely", column);
    }

    String column() {
        return column;
    }

    private Event event(String value) {
        boolean isLetter = hasBookLetters && !layout.hasCorrections() && VendorNames.hasWord("word.book.letter", value);
        boolean isNew = layout.hasCorrections() && VendorNames.hasWord("word.new", value);
        Word word = isLetter ? Word.BOOK : isNew ? Word.TRADE : Word.of(value);
        // A channel is often named after its symbol too, so only a sure column goes by the whole value.
        // A letter is a code for a kind in any such column, unless it tells calls from puts.
        boolean ownKind = (sure || (!hasStrike && value.matches("[A-Za-z]")))
                && !VendorNames.hasWord("word.neutral", value)
                && (word != Word.TRADE || !value.matches("(?i).*(match|fill|filled)"));
        return new Event(
                value,
                word,
                ownKind ? UsualNames.plain(value) : word.name(),
                isCorrection(value),
                VendorNames.hasWord("word.cancel", value));
    }

    private static boolean isCorrection(String value) {
        return VendorNames.hasWord("word.cancel", value) || VendorNames.hasWord("word.amend", value);
    }

    /** Whether the record's value says that it replaces or cancels another. */
    boolean corrects(Records record) {
        Event event = eventOf(record);
        return event != null && event.corrects();
    }

    Message adviceForCorrection(Records record) {
        return adviceForCorrection(column, record.cell(cell));
    }

    private static Message adviceForCorrection(String column, String value) {
        return VendorNames.hasWord("word.cancel", value)
                ? Message.of(
                        "If such rows cancel trades, give {} and {}",
                        InputCorrections.ID.to("COL"),
                        InputCorrections.CANCEL.to(equality(column, value)))
                : Message.of("If such rows correct trades, give {}", InputCorrections.ID.to("COL"));
    }

    /** Where rows correct each other, several values are to be expected. Only a word that is known for something else raises a doubt. */
    private @Nullable Message doubtAmongCorrections(Event event) {
        if (event.cancels()) {
            return Message.of(
                    "{} is {}, and the row would count as a trade. If such rows cancel trades, have them meet {}",
                    Excerpt.of(column),
                    Excerpt.of(event.value()),
                    InputCorrections.CANCEL.to(equality(column, event.value())));
        }
        return event.corrects() || (event.word() != Word.BOOK && event.word() != Word.OTHER)
                ? null
                : Message.of(
                        "{} is {}, so not every row may be a trade. {}",
                        Excerpt.of(column),
                        Excerpt.of(event.value()),
                        advice(column, tradeValue("trade")));
    }

    private @Nullable Event eventOf(Records record) {
        int length = record.end(cell) - record.start(cell);
        return length == 0 || (length > MOST_CODE_DIGITS && CellValues.isWhole(record, cell))
                ? null
                : events.of(record);
    }

    /** What the record's value is known to stand for. */
    Word wordOf(Records record) {
        Event event = eventOf(record);
        return event == null ? Word.UNKNOWN : event.word();
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        Event event = eventOf(record);
        if (event != null && layout.hasCorrections()) {
            return doubtAmongCorrections(event);
        }
        Event earlier = established;
        if (event == null || (earlier != null && earlier.kind().equals(event.kind()))) {
            return null;
        }
        if (event.word() != Word.BOOK
                && (earlier == null || (event.word() == Word.TRADE && earlier.word() != Word.TRADE))) {
            established = event;
        }
        if (earlier == null) {
            return event.word() == Word.BOOK
                    ? Message.of(
                            "{} is {}, which is a quote or a change to a book, and no trade. {}",
                            Excerpt.of(column),
                            Excerpt.of(event.value()),
                            advice(column, tradeValue(event.value().length() == 1 ? "T" : "trade")))
                    : null;
        }
        return mixture(
                column,
                earlier.value(),
                event.value(),
                tradeValue(requireNonNull(established).value()));
    }

    /** The value that marks trades, to advise a condition with. It may first appear much later in the input. */
    private String tradeValue(String otherwise) {
        if (established != null && established.word() == Word.TRADE) {
            return established.value();
        }
        if (!hasSought) {
            hasSought = true;
            new ColumnProbe(layout.table(), layout.settings()).probe(SOUGHT_RECORDS, record -> {
                soughtTrade = soughtTrade == null && wordOf(record) == Word.TRADE ? record.cell(cell) : soughtTrade;
            });
        }
        return Objects.requireNonNullElse(soughtTrade, otherwise);
    }

    static Message mixture(String column, String value, String other, String trade) {
        Message ofCorrections = Stream.of(other, value)
                .filter(EventKindCheck::isCorrection)
                .findFirst()
                .map(found -> Message.of(". {}", adviceForCorrection(column, found)))
                .orElse(Message.EMPTY);
        return Message.of(
                "{} is {} and in other rows {}, so not every row may be a trade. {}{}",
                Excerpt.of(column),
                Excerpt.of(other),
                Excerpt.of(value),
                advice(column, trade),
                ofCorrections);
    }

    /** The option that takes the rows with one value, as a shell needs it. */
    static Message advice(String column, String value) {
        return Message.of(
                "Say which are, as in {}, or {} if all are",
                InputCondition.WHERE.to(equality(column, value)),
                InputCondition.WHERE.to("\"" + inShell(column) + " IS NOT NULL\""));
    }

    private static String equality(String column, String value) {
        return "\"" + inShell(column) + " = " + (value.matches("0|[1-9]\\d*") ? value : "'" + harmless(value) + "'")
                + "\"";
    }

    private static String inShell(String column) {
        String name = UsualNames.withoutMark(column);
        return BARE_NAME.matcher(name).matches() ? name : "\\\"" + harmless(name) + "\\\"";
    }

    private static String harmless(String text) {
        return HARMLESS_IN_SHELL.matcher(text).matches() ? text : "...";
    }
}
