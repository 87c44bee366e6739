package io.millrace.internal.parameter;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The values of all of a job's parameters from one change to the next. It is immutable.
 *
 * <p>The sequencer gives each event of the ring the instance that holds at its place in the journal, and a thread {@linkplain #enter enters} that
 * before it runs the event. So all threads see a change at the same entry, however far apart they are, and share nothing that is written.
 */
public final class ParameterValues {
    /** Those of a job without parameters, and of a thread that is running no event. */
    public static final ParameterValues NONE = new ParameterValues(new DeclaredParameter[0], new TypedValue[0]);

    /** Those of a step that meets a row again when that is taken back, and must treat it as it did the first time. */
    private static final ParameterValues HIDDEN = new ParameterValues(new DeclaredParameter[0], new TypedValue[0]);

    private static final ThreadLocal<ParameterValues> CURRENT = ThreadLocal.withInitial(() -> NONE);

    private final DeclaredParameter[] declared;
    private final TypedValue[] values;

    private ParameterValues(DeclaredParameter[] declared, TypedValue[] values) {
        this.declared = declared;
        this.values = values;
    }

    public static ParameterValues of(List<DeclaredParameter> declared, Function<DeclaredParameter, TypedValue> values) {
        return declared.isEmpty()
                ? NONE
                : new ParameterValues(
                        declared.toArray(DeclaredParameter[]::new),
                        declared.stream().map(values).toArray(TypedValue[]::new));
    }

    /** Those that the calling thread has entered. Another instance means that some value may have changed. */
    public static ParameterValues current() {
        return CURRENT.get();
    }

    /** Makes these the calling thread's values, and returns those that it had. For a job without parameters it does nothing. */
    public ParameterValues enter() {
        if (equals(NONE)) {
            return NONE;
        }
        ParameterValues outer = CURRENT.get();
        if (!equals(outer)) {
            CURRENT.set(this);
        }
        return outer;
    }

    /** Undoes {@link #enter}, given what that returned. */
    public void leave(ParameterValues outer) {
        if (!equals(NONE)) {
            CURRENT.set(outer);
        }
    }

    /** What a step enters around its function: values that refuse to be read if its rows can come again as retractions, and else nothing. */
    public static ParameterValues hiddenIf(boolean repeatsRows) {
        return repeatsRows ? HIDDEN : NONE;
    }

    /** Why such a step cannot read a parameter. */
    public static String whyHidden(String name) {
        return "The parameter '" + name
                + "' cannot be read here. These rows can be corrected or taken back, and one that came under one value"
                + " would be taken back under another. Apply the parameter to the final results, or to the rows before they can change.";
    }

    @SuppressWarnings("ReferenceEquality") // An equal declaration may be of another pipeline.
    public boolean has(DeclaredParameter parameter) {
        return parameter.index() < declared.length && declared[parameter.index()] == parameter;
    }

    public TypedValue get(DeclaredParameter parameter) {
        if (!has(parameter)) {
            throw new IllegalStateException(
                    equals(HIDDEN)
                            ? whyHidden(parameter.name())
                            : "The parameter '" + parameter.name()
                                    + "' has a value only while its pipeline runs a function or gives a sink a result. Elsewhere, ask Engine.get.");
        }
        return values[parameter.index()];
    }

    /** Those that are not at their defaults, each as {@code name=value}. */
    public List<String> changed() {
        return Arrays.stream(declared)
                .filter(each -> !get(each).text().equals(each.defaultValue().text()))
                .map(each -> each.name() + "=" + get(each).text())
                .toList();
    }
}
