package io.millrace.sql.internal.plan.match;

import io.millrace.extension.MatchMapper;
import io.millrace.extension.MatchedRows;
import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Dividing;
import io.millrace.row.RowBuilder;
import io.millrace.sql.internal.parse.MatchValue;

/** The compiled result of a match. Each thread needs its own. */
record Measures(RowMapper mapper, MatchRow.Shape shape, MatchRow values) implements MatchMapper, Dividing {
    Measures(RowMapper mapper, MatchRow.Shape shape) {
        this(mapper, shape, new MatchRow(shape, MatchValue.ALL));
    }

    @Override
    public void map(MatchedRows match, RowBuilder out) {
        mapper.map(values.wrap(match, null), out);
    }

    @Override
    public MatchMapper forWorker() {
        return new Measures(mapper.forWorker(), shape);
    }

    @Override
    public boolean divides() {
        return mapper instanceof Dividing dividing && dividing.divides();
    }

    @Override
    public long takeZeroDivisions() {
        return ((Dividing) mapper).takeZeroDivisions();
    }
}
