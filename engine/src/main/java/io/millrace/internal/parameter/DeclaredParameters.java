package io.millrace.internal.parameter;

import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The parameters of a plan. One thread declares them; an engine takes a copy, which any thread may read. */
public final class DeclaredParameters {
    private static final int MOST_PARAMETERS = 1_000;
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");

    private final List<DeclaredParameter> all = new ArrayList<>();
    private final Map<String, DeclaredParameter> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<DeclaredParameter, TypedValue> pins = new HashMap<>();

    /** Gives a plan that has no parameters those of another. */
    public void copyFrom(DeclaredParameters other) {
        all.addAll(other.all);
        byName.putAll(other.byName);
        pins.putAll(other.pins);
    }

    public DeclaredParameter add(String name, ColumnType type, Object defaultValue) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'" + name
                            + "' cannot name a parameter. Use up to 128 letters from A to Z, digits and _, and no digit first.");
        } else if (byName.containsKey(name)) {
            throw new IllegalArgumentException("There is already a parameter '" + name + "'. Choose another name.");
        } else if (type.isFloating()) {
            throw new IllegalArgumentException("The parameter '" + name
                    + "' cannot be a decfloat. Give it a precision and a scale, as in decimal(18,8).");
        } else if (all.size() == MOST_PARAMETERS) {
            throw new IllegalArgumentException(
                    "A job can have up to 1,000 parameters. For a value for each key, join a table.");
        }
        DeclaredParameter parameter =
                new DeclaredParameter(all.size(), name, type, TypedValue.of(name, type, defaultValue));
        all.add(parameter);
        byName.put(name, parameter);
        return parameter;
    }

    /** In the order of their indexes. */
    public List<DeclaredParameter> all() {
        return Collections.unmodifiableList(all);
    }

    /** Names are matched in any letter case, as SQL's are. */
    public Optional<DeclaredParameter> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Like {@link #find}, but it throws {@link IllegalArgumentException} if there is none. */
    public DeclaredParameter named(String name) {
        return find(name)
                .orElseThrow(() -> new IllegalArgumentException("There is no parameter '" + name + "'. "
                        + (all.isEmpty()
                                ? "The job has none."
                                : "The parameters are " + String.join(", ", byName.keySet()) + ".")));
    }

    /** Holds a parameter at a value, whatever the journal says. */
    public void pin(DeclaredParameter parameter, Object value) {
        pins.put(parameter, parameter.valueOf(value));
    }

    public Optional<TypedValue> pinOf(DeclaredParameter parameter) {
        return Optional.ofNullable(pins.get(parameter));
    }

    /** Whether a run may compute other state than the journal's own run did, so that no checkpoint of that one serves it. */
    public boolean anyPinned() {
        return !pins.isEmpty();
    }

    /** For an engine that is to take input, whose results must follow from its journal alone. */
    public void requireNonePinned() {
        if (anyPinned()) {
            throw new IllegalArgumentException(
                    "Only a replay can pin a parameter. To change one in an engine that takes input, call Engine.set.");
        }
    }
}
