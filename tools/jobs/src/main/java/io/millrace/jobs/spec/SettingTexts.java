package io.millrace.jobs.spec;

import static java.util.Objects.requireNonNullElse;

import io.millrace.diagnostic.Setting;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.internal.setting.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Settings as a user typed them, on a command line or in a file, by their {@linkplain Setting#key keys}. Immutable. A getter gives
 * null for a setting that was not given, and throws {@link SettingException.WrongValue} for text that is no value of its kind.
 *
 * @param byKey the text of each setting, or its texts if it may be repeated
 */
public record SettingTexts(Map<String, List<String>> byKey) {
    /** No settings. */
    public static final SettingTexts NONE = new SettingTexts(Map.of());

    /** Copies the map, in its order. */
    public SettingTexts {
        byKey = Collections.unmodifiableMap(new LinkedHashMap<>(byKey));
    }

    /** These settings with one more, in place of any that has its key. With null, they are as they were. */
    public SettingTexts with(Setting setting, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        List<?> each = value instanceof List<?> several ? several : List.of(value);
        List<String> texts =
                converting(setting, () -> each.stream().map(Values::spell).toList());
        return overriddenBy(new SettingTexts(Map.of(setting.key(), texts)));
    }

    /** These settings and some others, which win. */
    public SettingTexts overriddenBy(SettingTexts others) {
        Map<String, List<String>> both = new LinkedHashMap<>(byKey);
        both.putAll(others.byKey);
        return new SettingTexts(both);
    }

    /** Each text of a setting that may be repeated. */
    public List<String> all(Setting setting) {
        return byKey.getOrDefault(setting.key(), List.of());
    }

    /** A setting's text. Several are joined with commas. */
    public @Nullable String text(Setting setting) {
        return all(setting).isEmpty() ? null : String.join(",", all(setting));
    }

    /** A setting's value, by a parser that throws {@link IllegalArgumentException} with what is wrong. */
    public <T> @Nullable T parsed(Setting setting, Function<String, T> parser) {
        String text = text(setting);
        return text == null ? null : converting(setting, () -> parser.apply(text));
    }

    private static <T> T converting(Setting setting, Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (IllegalArgumentException e) {
            throw new SettingException.WrongValue(setting, String.valueOf(e.getMessage()));
        }
    }

    /** Whether a switch has been given as {@code true}. */
    public boolean isOn(Setting setting) {
        return Boolean.TRUE.equals(parsed(setting, Values::truth));
    }

    /** A whole number, or else a default. */
    public long whole(Setting setting, long otherwise) {
        return requireNonNullElse(parsed(setting, Values::whole), otherwise);
    }

    /** A number, or else a default. */
    public double number(Setting setting, double otherwise) {
        BigDecimal number = parsed(setting, Values::number);
        return number == null ? otherwise : number.doubleValue();
    }

    /** A duration such as {@code 250ms} or {@code 1d}. */
    public @Nullable Duration duration(Setting setting) {
        return parsed(setting, Durations::parse);
    }

    /** A date, or a date and a time, which is in this zone unless it has an offset. */
    public @Nullable Instant time(Setting setting, ZoneId zone) {
        return parsed(setting, text -> Values.time(text, zone));
    }

    /** A time zone. The default is UTC. */
    public ZoneId zone(Setting setting) {
        return Objects.requireNonNullElse(parsed(setting, Values::zone), ZoneOffset.UTC);
    }

    /** A path on this machine. */
    public @Nullable Path path(Setting setting) {
        return parsed(setting, Values::path);
    }

    /** A constant, in any letter case. */
    public <E extends Enum<E>> @Nullable E choice(Setting setting, Class<E> type) {
        return parsed(setting, text -> Values.choice(type, text));
    }
}
