package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.folder.LaneInput;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.error.MillraceException;
import io.millrace.row.Schema;
import java.util.*;

/**
 * All that it takes to open some of the inputs of one source.
 *
 * @param arguments how many inputs the user has named
 */
record InputOpener(ColumnMapping mapping, boolean needsTime, ReadSettings settings, TypePolicy types, int arguments) {
    OpenedInputs open(List<LaneInput> inputs) {
        return OpenedInputs.open(inputs, this);
    }

    /** The same for a source whose columns are settled. */
    InputOpener keeping(Schema schema) {
        return new InputOpener(mapping, needsTime, settings, types.keeping(schema), arguments);
    }

    /** Opens the first of some inputs that is usable, to learn the source's columns from it alone. */
    OpenedInputs openAny(List<LaneInput> inputs) {
        MillraceException first = null;
        for (LaneInput input : inputs) {
            try {
                OpenedInputs opened = open(List.of(input));
                if (!opened.inputs().get(0).table().columns().isEmpty()) {
                    return opened;
                }
            } catch (LayoutException | InputException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
        return open(inputs);
    }
}
