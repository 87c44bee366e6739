package io.millrace.jobs.internal.text;

import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.connectors.spelling.ZeroSide;
import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Values;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.row.ColumnType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The text of each reading option. */
public final class ReadOptionTexts {
    private static final List<Parser<?>> PARSERS = List.of(
            text(ReadOption.TIME),
            text(ReadOption.SYMBOL),
            text(ReadOption.PRICE),
            text(ReadOption.SIZE),
            text(ReadOption.BID),
            text(ReadOption.ASK),
            text(ReadOption.CLOSE),
            text(ReadOption.SEQUENCE),
            text(ReadOption.ROWS),
            text(ReadOption.TIME_FORMAT),
            text(ReadOption.NAME),
            choice(ReadOption.SIZE_IS, SizeMeaning.class),
            choice(ReadOption.EMPTY_SIDE, EmptySide.class),
            choice(ReadOption.ZERO_SIDE, ZeroSide.class),
            choice(ReadOption.DATE_ORDER, DateOrder.class),
            choice(ReadOption.DECIMAL, DecimalMark.class),
            new Parser<>(ReadOption.COLUMNS, names -> List.of(names.split(",", -1))),
            new Parser<>(ReadOption.DATE, Values::date),
            new Parser<>(ReadOption.INPUT_ZONE, Values::zone),
            new Parser<>(ReadOption.PRICE_FACTOR, Values::number),
            new Parser<>(ReadOption.FOLLOW, Values::truth),
            new Parser<>(ReadOption.STRICT, Values::truth));

    private static final List<ReadOption<Instant>> TIMES = List.of(ReadOption.SINCE, ReadOption.UNTIL);

    private ReadOptionTexts() {}

    private record Parser<T>(ReadOption<T> option, Function<String, T> parse) {
        ReadOptions read(SettingTexts texts, ReadOptions others) {
            return others.with(option, texts.parsed(option, parse));
        }
    }

    private static Parser<String> text(ReadOption<String> option) {
        return new Parser<>(option, Function.identity());
    }

    private static <E extends Enum<E>> Parser<E> choice(ReadOption<E> option, Class<E> type) {
        return new Parser<>(option, text -> Values.choice(type, text));
    }

    /** Every reading option. */
    public static Stream<Setting> all() {
        return Stream.concat(
                PARSERS.stream().map(Parser::option), Stream.of(ReadOption.TYPE, ReadOption.SINCE, ReadOption.UNTIL));
    }

    /** Times without an offset are in the zone. */
    static ReadOptions read(SettingTexts texts, ZoneId zone) {
        Map<String, ColumnType> types = types(texts.all(ReadOption.TYPE));
        ReadOptions options = ReadOptions.NONE.with(ReadOption.TYPE, types.isEmpty() ? null : types);
        for (Parser<?> parser : PARSERS) {
            options = parser.read(texts, options);
        }
        for (ReadOption<Instant> time : TIMES) {
            options = options.with(time, texts.time(time, zone));
        }
        return options;
    }

    static SettingTexts write(ReadOptions options) {
        SettingTexts texts = SettingTexts.NONE.with(
                ReadOption.TYPE,
                options.get(ReadOption.TYPE)
                        .map(TreeMap::new)
                        .map(ReadOptionTexts::spell)
                        .orElse(null));
        for (Parser<?> parser : PARSERS) {
            texts = texts.with(parser.option(), options.get(parser.option()).orElse(null));
        }
        for (ReadOption<Instant> time : TIMES) {
            texts = texts.with(time, options.get(time).orElse(null));
        }
        return texts;
    }

    /** Reads texts such as {@code price=decimal(18,4)}. */
    static Map<String, ColumnType> types(List<String> texts) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (String text : texts) {
            int equals = text.lastIndexOf('=');
            if (equals < 1) {
                throw new SettingException(
                        "{} needs a column and a type, as in {}.",
                        ReadOption.TYPE.to(text),
                        ReadOption.TYPE.to("'price=decimal(18,4)'"));
            }
            try {
                if (types.put(text.substring(0, equals), ColumnType.parse(text.substring(equals + 1))) != null) {
                    throw new SettingException(
                            "{} names {} twice. Give one type.", ReadOption.TYPE, text.substring(0, equals));
                }
            } catch (IllegalArgumentException e) {
                throw new SettingException("{}: {}.", ReadOption.TYPE.to(text), e);
            }
        }
        return types;
    }

    private static List<String> spell(Map<String, ColumnType> types) {
        return types.entrySet().stream()
                .map(type -> type.getKey() + "=" + type.getValue())
                .toList();
    }
}
