package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.row.ColumnType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the results of a function of one text column by the text's id, so that a symbol or a channel is worked on
 * once and not in each row. It forgets all when it is full, ids may stand for other texts, or a parameter changes. One thread uses it.
 */
public final class ResultsById implements Value.Step {
    private static final int MAX_IDS = 1 << 16;
    private static final int MAX_TEXT_BYTES = 4 << 20;

    private final int column;
    private final Value function;

    /** Each id's position in {@link #known}, or 0. The id 0 is that of null. */
    private int[] places = {};

    private Vector known;
    private int used;
    private long textBytes;
    private @Nullable TextDictionary dictionary;
    private int generation;

    /** Those under which the results were found. A function from Java may read a parameter. */
    private ParameterValues parameters = ParameterValues.NONE;

    private ResultsById(int column, Value function) {
        this.column = column;
        this.function = function;
        this.known = new Vector(function.type, 0);
    }

    /** The same function, which remembers its results if one text column decides them. It must not divide, since divisions by zero are counted. */
    public static Value of(Value function, List<Value> operands) {
        List<Value> varying =
                operands.stream().filter(operand -> !operand.isConstant()).toList();
        if (varying.size() != 1 || function.isColumn() || function.isConstant() || function.results.isWide()) {
            return function;
        }
        Value operand = varying.get(0);
        if (operand.step() instanceof ResultsById inner) {
            return new Value(function.type, new ResultsById(inner.column, function));
        }
        boolean isText = operand.isColumn() && operand.is(ColumnType.Family.TEXT);
        return isText ? new Value(function.type, new ResultsById(operand.columnIndex(), function)) : function;
    }

    @Override
    public void run(EvalContext in, SelectedRows rows, Value out) {
        Vector texts = in.column(column);
        TextDictionary ids = texts.dictionary();
        if (ids == null || ids.idBound() > MAX_IDS) {
            function.results.reserve(out.results.capacity());
            function.evaluate(in, rows);
            out.results.share(function.results.vector());
            return;
        }
        makeRoom(ids, rows.count);
        SelectedRows found = in.borrow();
        if (!findPlaces(rows, texts.words(), found.positions)) {
            learn(in, rows, texts.words());
            findPlaces(rows, texts.words(), found.positions);
        }
        // The vector that was shared is the function's, which has now been read, and so may be filled anew.
        out.results.begin(in.capacity());
        out.results.vector().pick(known, found.positions, rows.positions, rows.count);
        in.release(1);
    }

    /** Lists each row's place, and returns whether all have one. */
    private boolean findPlaces(SelectedRows rows, long[] ids, int[] into) {
        int[] positions = rows.positions;
        int[] byId = places;
        int signs = 0;
        for (int i = 0, count = rows.count; i < count; i++) {
            int place = byId[(int) ids[positions[i]]];
            into[i] = place;
            signs |= place - 1;
        }
        return signs >= 0;
    }

    private void learn(EvalContext in, SelectedRows rows, long[] ids) {
        SelectedRows unknown = in.borrow();
        unknown.count = 0;
        for (int i = 0; i < rows.count; i++) {
            unknown.positions[unknown.count] = rows.positions[i];
            unknown.count += places[(int) ids[rows.positions[i]]] == 0 ? 1 : 0;
        }
        if (unknown.count > 0) {
            function.evaluate(in, unknown);
        }
        for (int i = 0; i < unknown.count; i++) {
            int position = unknown.positions[i];
            if (places[(int) ids[position]] == 0) {
                places[(int) ids[position]] = ++used;
                known.copy(used, function.results.vector(), position);
                textBytes += known.isText() ? TextPool.length(known.reference(used)) : 0;
            }
        }
        in.release(1);
    }

    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    private void makeRoom(TextDictionary ids, int rows) {
        if (places.length < ids.idBound()) {
            places = Arrays.copyOf(places, ids.idBound());
        }
        int needed = Math.min(used + rows, places.length) + 1;
        boolean isFull = needed > known.words().length;
        if (isFull) {
            known = new Vector(function.type, 2 * needed);
        }
        ParameterValues current = ParameterValues.current();
        if (isFull
                || !current.equals(parameters)
                || textBytes > MAX_TEXT_BYTES
                || dictionary != ids
                || generation != ids.generation()) {
            Arrays.fill(places, 0);
            known.clear();
            used = 0;
            textBytes = 0;
            dictionary = ids;
            parameters = current;
            generation = ids.generation();
        }
    }
}
