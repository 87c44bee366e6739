package io.millrace.connectors.internal.chronicle.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.connectors.internal.chronicle.FieldNames;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Cuts self-describing documents: each field goes to the column of its name. */
final class NamedFields implements DocumentCutter {
    private final List<String> columns;
    private final ColumnHints hints;
    private final CellTexts cells;
    private final WireFields fields;
    private final Map<MutableBytes, Field> byName = new HashMap<>();
    private boolean hasAny;
    private @Nullable String fault;

    /** @param fault why a document with this field must be rejected, if it must */
    private record Field(int cell, @Nullable String fault) {}

    NamedFields(List<String> columns, ColumnHints hints) {
        this.columns = columns;
        this.hints = hints;
        cells = new CellTexts(columns.size());
        fields = new WireFields(cells, this::assign);
        byName.put(new MutableBytes().add(FieldNames.PROVISIONAL), new Field(Records.NO_CELL, null));
        for (int cell = 0; cell < columns.size(); cell++) {
            byte[] name = FieldNames.bytesOf(columns.get(cell));
            byName.put(new MutableBytes().add(name, 0, name.length), new Field(cell, null));
        }
    }

    /** The names of the fields of a cursor's next documents, in the order in which they first come. */
    static List<String> find(QueueCursor cursor, int mostDocuments) {
        Set<String> names = new LinkedHashSet<>();
        List<String> ofDocument = new ArrayList<>();
        CellTexts values = new CellTexts(0);
        WireFields fields = new WireFields(values, name -> ofDocument.add(spell(name)));
        for (int seen = 0; seen < mostDocuments && names.size() <= Schema.MAX_COLUMNS && cursor.next(); seen++) {
            try {
                ofDocument.clear();
                fields.walk(cursor);
                names.addAll(ofDocument);
            } catch (UnreadableDocumentException rejectedWhenItIsRead) {
                // Its names may be any bytes.
            }
        }
        names.remove(FieldNames.PROVISIONAL);
        return List.copyOf(names);
    }

    private static String spell(MutableBytes name) {
        return new String(name.bytes(), 0, name.size(), ISO_8859_1);
    }

    @Override
    public CellTexts cells() {
        return cells;
    }

    @Override
    public boolean cut(QueueCursor document) {
        hasAny = false;
        fault = null;
        fields.walk(document);
        if (fault != null || !hasAny) {
            throw new UnreadableDocumentException(fault != null ? fault : "has no field that is a column of the input");
        }
        return true;
    }

    private void assign(MutableBytes name) {
        Field field = byName.get(name);
        if (field == null) {
            field = meetLate(name);
        }
        cells.assign(field.cell);
        hasAny |= field.cell != Records.NO_CELL;
        fault = field.fault == null ? fault : field.fault;
    }

    /** A size that the first documents lacked must not be read as null in silence. */
    private Field meetLate(MutableBytes name) {
        String words = "has the field {}, which the first documents lacked. {} would take it";
        Field field = new Field(
                Records.NO_CELL,
                hints.optionForLate(spell(name), columns)
                        .map(option -> hints.spell(Message.of(words, Excerpt.of(spell(name)), option)))
                        .orElse(null));
        if (byName.size() < columns.size() + Schema.MAX_COLUMNS) {
            byName.put(new MutableBytes().add(name), field);
        }
        return field;
    }

    @Override
    public String describe(QueueCursor document) {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        CellTexts values = new CellTexts(0);
        try {
            new WireFields(values, name -> {
                        text.add(spell(name) + ": " + values.value());
                        values.assign(Records.NO_CELL);
                    })
                    .walk(document);
            return text.toString();
        } catch (UnreadableDocumentException e) {
            return DocumentCutter.super.describe(document);
        }
    }
}
