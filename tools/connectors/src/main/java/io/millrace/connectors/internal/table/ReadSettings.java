package io.millrace.connectors.internal.table;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.InstrumentNames;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that has been said of how one source's inputs are to be read.
 *
 * @param source the source's name, which also chooses among the sources of a journal
 * @param defaultName the symbol of an input that has no column for it, in place of the name of its file
 * @param ownSettings for secondary inputs, what messages advise in place of the usual settings
 * @param names spells the settings in the causes of rejects
 * @param expected the names that are asked for, if columns go by their own names and not by role
 */
public record ReadSettings(
        ReadOptions options,
        String source,
        Optional<InputCondition> where,
        Optional<InputCorrections> corrections,
        Optional<String> defaultName,
        Optional<Map<Setting, Setting>> ownSettings,
        SettingNames names,
        Optional<List<String>> expected) {
    /** These options, and nothing else. */
    public static ReadSettings of(ReadOptions options) {
        return new ReadSettings(
                options,
                "",
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                SettingNames.METHODS,
                Optional.empty());
    }

    public <T> Optional<T> get(ReadOption<T> option) {
        return options.get(option);
    }

    public boolean has(ReadOption<?> option) {
        return get(option).isPresent();
    }

    public <T> boolean is(ReadOption<T> option, T value) {
        return get(option).equals(Optional.of(value));
    }

    /** The condition that cancels meet. */
    public Optional<InputCondition> cancel() {
        return corrections.map(InputCorrections::cancel);
    }

    /** The conditions that are judged after rows have been journaled, since a row that fails one may still replace or cancel another. */
    public List<InputCondition> correctingConditions() {
        return corrections.isEmpty()
                ? List.of()
                : Stream.concat(cancel().stream(), where.stream()).toList();
    }

    /** The column that an option names for a role. */
    public Optional<String> column(Role role) {
        return Optional.ofNullable(Roles.OPTIONS.get(role)).flatMap(this::get);
    }

    /** These settings, as if an option had named a role's column. */
    public ReadSettings choosing(Role role, String column) {
        ReadOptions more = options.with(requireNonNull(Roles.OPTIONS.get(role)), column);
        return new ReadSettings(more, source, where, corrections, defaultName, ownSettings, names, expected);
    }

    /** These settings, for columns that go by their own names, of which these are asked for. */
    public ReadSettings expecting(List<String> columns) {
        List<String> asked = columns.stream()
                .filter(column -> !has(ReadOption.NAME) || !UsualNames.isSymbol(column))
                .toList();
        return new ReadSettings(
                options, source, where, corrections, defaultName, ownSettings, names, Optional.of(asked));
    }

    /** Whether the options were given for other inputs, so that those for rows and sequence apply only if they fit. */
    public boolean isSecondary() {
        return ownSettings.isPresent();
    }

    /** A message with each option called as it is for these inputs. */
    public Message reword(Message message) {
        return message.replacing(setting -> ownSettings.orElse(Map.of()).getOrDefault(setting, setting));
    }

    /** The same as text, for the cause of a reject. */
    public String spell(Message message) {
        return reword(message).spell(names);
    }

    public List<String> columns() {
        return get(ReadOption.COLUMNS).orElse(List.of());
    }

    public ZoneId zone() {
        return get(ReadOption.INPUT_ZONE).orElse(ZoneOffset.UTC);
    }

    public BigDecimal priceFactor() {
        return get(ReadOption.PRICE_FACTOR).orElse(BigDecimal.ONE);
    }

    public Map<String, ColumnType> types() {
        return new TreeMap<>(get(ReadOption.TYPE).orElse(Map.of()));
    }

    /** The symbol of an input that has no column for it. */
    public String instrument(InputSource input) {
        return get(ReadOption.NAME)
                .map(given -> InstrumentNames.fill(given, input))
                .or(() -> defaultName)
                .orElseGet(() -> InstrumentNames.nameOf(input));
    }

    /** The side of the book that is given as the price. A column of that very name comes first. */
    public Optional<Role> priceSide() {
        return get(ReadOption.PRICE).flatMap(Roles::named).filter(role -> role == Role.BID || role == Role.ASK);
    }

    /** Whether the mean of bid and ask is given as the price. A column named {@code mid} comes first. */
    public boolean isPriceMid() {
        return get(ReadOption.PRICE).filter("mid"::equalsIgnoreCase).isPresent();
    }

    /** Whether the options say that rows with these columns have no event time. A column of that very name comes first. */
    public boolean deniesTime(List<String> columns) {
        return is(ReadOption.TIME, ReadOption.NO_TIME) && !columns.contains(ReadOption.NO_TIME);
    }

    /** These settings, as if no option had spoken of the time column. */
    public ReadSettings withoutTime() {
        return new ReadSettings(
                options.with(ReadOption.TIME, null),
                source,
                where,
                corrections,
                defaultName,
                ownSettings,
                names,
                expected);
    }
}
