package io.millrace.internal.sequencer;

import io.millrace.error.MillraceException;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.JournaledParameters;
import io.millrace.internal.entry.ParameterRecord;
import io.millrace.internal.parameter.DeclaredParameter;
import io.millrace.internal.parameter.DeclaredParameters;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.parameter.TypedValue;
import java.util.HashMap;
import java.util.Map;

/** Keeps a job's parameters at the values that the journal's entries so far have left. The sequencer's lock guards it, but any thread may read {@link #values}. */
public final class ParameterTracker {
    private final DeclaredParameters declared;
    private volatile ParameterValues values;

    /** A parameter that the catalog lacks begins with its default. It is put there, so that checkpoints and the heads of files have it from now on. */
    ParameterTracker(DeclaredParameters declared, JournaledParameters journaled) {
        this.declared = declared;
        values = ParameterValues.of(
                declared.all(),
                parameter -> valueOf(
                        parameter,
                        journaled.assume(
                                parameter.name(),
                                parameter.type(),
                                parameter.defaultValue().text())));
    }

    public DeclaredParameters declared() {
        return declared;
    }

    /** Those for the next entry. */
    public ParameterValues values() {
        return values;
    }

    /** Takes an entry that sets parameters. Those that the job does not declare are passed over. */
    void apply(Entry entry) {
        Map<DeclaredParameter, TypedValue> changed = new HashMap<>();
        for (ParameterRecord record : JournaledParameters.in(entry)) {
            declared.find(record.name()).ifPresent(parameter -> changed.put(parameter, valueOf(parameter, record)));
        }
        ParameterValues before = values;
        values =
                ParameterValues.of(declared.all(), parameter -> changed.getOrDefault(parameter, before.get(parameter)));
    }

    private TypedValue valueOf(DeclaredParameter parameter, ParameterRecord record) {
        try {
            return declared.pinOf(parameter).orElseGet(() -> parameter.valueOf(record.value()));
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    "The parameter '" + parameter.name() + "' is " + record.type() + " in the journal, with the value '"
                            + record.value() + "', which " + parameter.type()
                            + " cannot hold. Declare it with a type that can, or give it another name.",
                    e);
        }
    }
}
