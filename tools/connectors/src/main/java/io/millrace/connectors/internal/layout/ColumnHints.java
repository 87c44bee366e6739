package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.ArrayPaths;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.diagnostic.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells the detectors of CSV and JSON which column names matter to the job, and keeps their notes. Any thread may call it.
 */
public final class ColumnHints implements FormatHints {
    private static final int MOST_NOTES = 20;
    private static final List<Role> OPTIONAL_ROLES = List.of(Role.SYMBOL, Role.SIZE);

    private final String inputName;
    private final ReadSettings settings;
    private final Map<Message, Message> notes = new LinkedHashMap<>();

    public ColumnHints(InputSource input, ReadSettings settings) {
        inputName = input.name();
        this.settings = settings;
    }

    @Override
    public List<String> leading() {
        return settings.columns().stream()
                .map(String::strip)
                .map(name -> name.equals("_") ? "" : name)
                .toList();
    }

    @Override
    public boolean isKnown(String name) {
        return Stream.of(Role.values()).anyMatch(role -> suits(role, name))
                || expected().anyMatch(name::equalsIgnoreCase);
    }

    private Stream<String> expected() {
        return settings.expected().stream().flatMap(List::stream);
    }

    @Override
    public boolean isMeasure(String name) {
        return Stream.of(Role.values()).anyMatch(role -> role != Role.TIME && role != Role.SYMBOL && suits(role, name));
    }

    private boolean suits(Role role, String name) {
        return UsualNames.rank(role, name) != UNUSUAL || chosen(role).anyMatch(name::equalsIgnoreCase);
    }

    private Stream<String> chosen(Role role) {
        return settings.column(role).stream()
                .flatMap(name ->
                        role == Role.TIME || role == Role.SYMBOL ? Stream.of(name.split(",", -1)) : Stream.of(name))
                .map(String::strip);
    }

    @Override
    public List<String> chosenBeyond(List<String> columns) {
        Stream<String> others = Stream.concat(
                        settings.get(ReadOption.SEQUENCE).stream(), settings.get(ReadOption.CLOSE).stream())
                .filter(name -> !settings.isSecondary());
        return Stream.of(Stream.of(Role.values()).flatMap(this::chosen), expected(), others, forCorrections())
                .flatMap(names -> names)
                .filter(name -> ColumnFinder.called(columns, name).isEmpty() && !isMadeOfQuotes(name, columns))
                .distinct()
                .toList();
    }

    /** The first rows may lack a key that corrections need. A type declares it, so that a misspelt name is not taken for an empty column. */
    private Stream<String> forCorrections() {
        return settings.types().keySet().stream()
                .filter(name -> Roles.named(name).isEmpty())
                .filter(name -> settings.corrections()
                                .filter(given -> given.id().equals(name))
                                .isPresent()
                        || settings.correctingConditions().stream()
                                .anyMatch(condition -> new ConditionNames(condition).mentions(name)));
    }

    private boolean isMadeOfQuotes(String name, List<String> columns) {
        return settings.column(Role.PRICE).filter(name::equals).isPresent()
                && (settings.isPriceMid() || settings.priceSide().isPresent())
                && ColumnFinder.lookUp(columns, settings, settings.priceSide().orElse(Role.BID)) != NO_CELL;
    }

    /** The path may be spelt as for jq or JSONPath, or with the index of a first element. */
    @Override
    public Optional<String> rowsPath() {
        return settings.get(ReadOption.ROWS)
                .map(path -> path.strip()
                        .replaceAll("\\[[*0]?]|\\.[*0](?=\\.|$)", "")
                        .replaceFirst("^\\$?\\.", ""));
    }

    @Override
    public boolean isRowsPathOptional() {
        return settings.isSecondary();
    }

    @Override
    public Optional<String> columnBeside(String path, List<String> columns) {
        boolean byRole = settings.expected().isEmpty();
        boolean wanted = (byRole || settings.has(ReadOption.ROWS))
                && ColumnFinder.called(columns, path).isEmpty();
        return wanted ? Optional.of(byRole ? TextFormat.BESIDE + path : path) : Optional.empty();
    }

    @Override
    public void longArray(String path) {
        if (settings.expected().isPresent()) {
            note(
                    Message.of(
                            "only the first ten elements of an array are columns, and {} makes a row of each. One that has more is",
                            ReadOption.ROWS),
                    path);
        }
    }

    @Override
    public Optional<Message> optionForLate(String name, List<String> columns) {
        if (Stream.of(Role.TIME, Role.PRICE, Role.SIZE)
                .flatMap(this::chosen)
                .anyMatch(column -> ArrayPaths.isRepeatedBy(column, name))) {
            return Optional.of(ArrayPaths.rowsOption(name));
        }
        if (settings.expected().isPresent()) {
            note(
                    Message.of(
                            "a key that the first rows lack is read only if it is declared or {} names it. One such is",
                            ReadOption.TYPE),
                    name);
            return Optional.empty();
        }
        return OPTIONAL_ROLES.stream()
                .filter(role -> settings.column(role).isEmpty() && suits(role, name))
                .filter(role -> columns.stream().noneMatch(column -> suits(role, column)))
                .filter(role -> role != Role.SIZE || !settings.is(ReadOption.SIZE_IS, SizeMeaning.NONE))
                .map(role -> Roles.option(role).to(Excerpt.of(name)))
                .findFirst();
    }

    @Override
    public synchronized void note(Message sentence, String example) {
        if (notes.size() < MOST_NOTES) {
            notes.computeIfAbsent(
                    sentence,
                    key -> Message.of("{}: {}{}.", inputName, key, example.isEmpty() ? "" : " " + Excerpt.of(example)));
        }
    }

    @Override
    public String spell(Message message) {
        return settings.spell(message);
    }

    public synchronized List<Message> notes() {
        return List.copyOf(notes.values());
    }
}
