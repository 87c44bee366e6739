package io.millrace.internal.sequencer;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.JournaledParameters;
import io.millrace.internal.entry.ParameterRecord;
import io.millrace.internal.parameter.DeclaredParameter;
import io.millrace.internal.parameter.DeclaredParameters;
import io.millrace.internal.parameter.TypedValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Journals changes of parameters, for an engine that takes input. Any thread but the engine's own may call it. */
public final class ParameterSetter {
    private final Sequencer sequencer;
    private final DeclaredParameters declared;
    private final JournaledParameters journaled;

    public ParameterSetter(Sequencer sequencer) {
        this.sequencer = sequencer;
        this.declared = sequencer.parameters().declared();
        this.journaled = sequencer.catalog().parameters();
    }

    /**
     * Journals how the job's declarations differ from what the journal knows. It comes after recovery, which so never sees an edited default, and
     * before any input. A parameter that is at its old default follows the edit. One that has been set to another value keeps that.
     */
    public void journalDeclarations(Consumer<Diagnostic> diagnostics) {
        List<Diagnostic> said = new ArrayList<>();
        sequencer.timed(() -> {
            List<ParameterRecord> changes = new ArrayList<>();
            for (ParameterRecord was : sequencer.takesInput() ? journaled.all() : List.<ParameterRecord>of()) {
                ParameterRecord now = declared.find(was.name())
                        .map(parameter -> redeclared(parameter, was, said))
                        .orElseGet(() -> was.with(was.value(), ParameterRecord.Status.DROPPED));
                if (!now.equals(was)) {
                    changes.add(now);
                }
            }
            if (!changes.isEmpty()) {
                sequencer.append(ControlEntry.setParameters(changes));
            }
            return changes;
        });
        said.forEach(diagnostics);
    }

    private ParameterRecord redeclared(DeclaredParameter parameter, ParameterRecord was, List<Diagnostic> said) {
        String name = parameter.name();
        String newDefault = parameter.defaultValue().text();
        String value = sequencer.parameters().values().get(parameter).text();
        if (!value.equals(newDefault) && !isDefault(parameter, was.defaultValue())) {
            if (was.value().equals(was.defaultValue())) {
                said.add(Diagnostic.ofRun(
                        Diagnostic.Kind.NOTE,
                        "The parameter '{}' was {}, and has its new default, {}, from now on.",
                        name,
                        value,
                        newDefault));
                value = newDefault;
            } else {
                said.add(Diagnostic.ofRun(
                        Diagnostic.Kind.DOUBTFUL_SETTING,
                        "The parameter '{}' has a new default, {}, but was set to {} while the job ran, and keeps that. To change it, set it again.",
                        name,
                        newDefault,
                        value));
            }
        }
        return new ParameterRecord(
                name, parameter.type(), was.first(), newDefault, value, ParameterRecord.Status.JOURNALED);
    }

    /** The text may be of another type, in which the same value is spelled otherwise. */
    private static boolean isDefault(DeclaredParameter parameter, String text) {
        try {
            return parameter
                    .valueOf(text)
                    .text()
                    .equals(parameter.defaultValue().text());
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /**
     * Checks some new values, by the names of their parameters.
     *
     * @throws IllegalArgumentException if there are none, a name is unknown or repeated, or a value does not fit
     */
    public Map<DeclaredParameter, TypedValue> check(Map<String, ?> given) {
        if (given.isEmpty()) {
            throw new IllegalArgumentException("Name a parameter to set.");
        }
        Map<DeclaredParameter, TypedValue> values = new TreeMap<>(Comparator.comparingInt(DeclaredParameter::index));
        given.forEach((name, value) -> {
            DeclaredParameter parameter = declared.named(name);
            if (values.put(parameter, parameter.valueOf(value)) != null) {
                throw new IllegalArgumentException(
                        "The parameter '" + parameter.name() + "' is given twice. Give it once.");
            }
        });
        return values;
    }

    /**
     * Journals new values as one entry, and returns its number. It throws no failure of the engine, so that the engine's owner is still told of that.
     *
     * @throws IllegalStateException if the engine takes no more input, or fails meanwhile
     */
    public long set(Map<DeclaredParameter, TypedValue> values) {
        return sequencer.timed(() -> {
            if (!sequencer.takesInput() || sequencer.catalog().isProvisional()) {
                throw new IllegalStateException("The job has stopped or its input has ended, so nothing was changed.");
            }
            List<ParameterRecord> changes = new ArrayList<>();
            values.forEach((parameter, value) -> changes.add(journaled
                    .find(parameter.name())
                    .orElseThrow()
                    .with(value.text(), ParameterRecord.Status.JOURNALED)));
            sequencer.appendUnlessFailed(ControlEntry.setParameters(changes));
            if (sequencer.publisher().failure().isSet()) {
                throw new IllegalStateException("The job has failed, and may not have journaled the change.");
            }
            return sequencer.sequence();
        });
    }
}
