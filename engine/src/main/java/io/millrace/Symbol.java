package io.millrace;

import io.millrace.internal.batch.ColumnErrors;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.row.Utf8;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.row.TextColumn;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a text that an engine has {@linkplain Engine#symbol registered}. Setting a column by it is the fastest way
 * to write text, and gives the same results as setting the text itself. It serves for any text column of any source, in
 * that engine alone. Immutable.
 */
public final class Symbol {
    final Sequencer owner;
    final int id;

    /** The length of the text in UTF-8. */
    final int bytes;

    Symbol(Sequencer owner, String text) {
        bytes = Utf8.encodedLength(text);
        if (bytes == Utf8.INVALID) {
            throw new IllegalArgumentException("A symbol cannot hold a NUL, and must be well-formed Unicode.");
        }
        if (bytes > TextDictionary.MAX_TEXT_BYTES) {
            throw new IllegalArgumentException("A symbol has at most " + TextDictionary.MAX_TEXT_BYTES + " bytes, and '"
                    + text + "' has " + bytes + ". Set it as text.");
        }
        this.owner = owner;

        id = owner.register(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns the id, unless the symbol is of another engine or too long for a column. */
    @SuppressWarnings("ReferenceEquality") // An id means something to one sequencer alone.
    int idFor(Sequencer sequencer, TextColumn column) {
        if (owner != sequencer) {
            throw new IllegalArgumentException(
                    "The symbol '" + this + "' is of another engine. Register it with the engine that is to take it.");
        }
        if (bytes > column.type().precision()) {
            throw ColumnErrors.text(column, toString(), bytes);
        }
        return id;
    }

    /** Whether the other is a handle on the same text, from the same engine. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Symbol symbol && id == symbol.id && owner.equals(symbol.owner);
    }

    @Override
    public int hashCode() {
        return id;
    }

    /** The text. */
    @Override
    public String toString() {
        return owner.textOf(id);
    }
}
