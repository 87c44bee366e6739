package io.millrace.internal.operator.transform;

import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowValues;
import io.millrace.internal.row.WrongColumnException;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import java.math.BigDecimal;
import java.util.List;

/** Keeps all columns of its input, whose vectors it shares, and adds those that a mapper fills. Each thread needs its own. */
public final class ColumnAppender implements BatchMapper {
    private static final int[] FIRST_POSITION = {0};

    private final RowLayout input;
    private final RowLayout added;
    private final RowMapper mapper;
    private final int keptCount;
    private final BatchRow inputRow;
    private final BatchRow addedRow;
    private final RowFiller filler;

    public ColumnAppender(RowLayout input, RowLayout added, RowMapper mapper) {
        this.input = input;
        this.added = added;
        this.mapper = mapper;
        keptCount = input.schema().columns().size();
        inputRow = new BatchRow(input);
        addedRow = new BatchRow(added);
        filler = new RowFiller(added, Batch.capacityFor(added.rowBytes()));
        filler.keepIds();
    }

    @Override
    public ColumnAppender forWorker() {
        return new ColumnAppender(input, added, mapper.forWorker());
    }

    @Override
    public int sourceOf(int column) {
        return column < keptCount ? column : COMPUTED;
    }

    @Override
    public void mapAll(Batch in, Batch out) {
        int[] selection = in.selection();
        filler.clear();
        inputRow.turnTo(in);
        try {
            for (int i = 0; i < in.count(); i++) {
                filler.begin(selection[i]);
                mapper.map(inputRow.moveTo(selection[i]), filler);
                filler.end();
            }
        } finally {
            inputRow.release();
        }
        filler.settleIds(selection, in.count());
        for (int i = 0; i < out.columnCount(); i++) {
            out.shareColumn(i, i < keptCount ? in : filler.batch(), i < keptCount ? i : i - keptCount);
        }
    }

    @Override
    public void map(Row in, RowBuilder out) {
        filler.clear();
        mapper.map(in, filler);
        filler.end();
        filler.settleIds(FIRST_POSITION, 1);
        addedRow.wrap(filler.batch(), 0);
        List<Column> results = out.schema().columns();
        for (int i = 0; i < results.size(); i++) {
            Row from = i < keptCount ? in : addedRow;
            out.copy(results.get(i), from, from.schema().columns().get(i < keptCount ? i : i - keptCount));
        }
    }

    /**
     * Calls the mapper with a made-up row, so that a wrong handle shows before any real row comes.
     *
     * @throws WrongColumnException if it uses one
     */
    public void tryOut() {
        RowFiller sample = new RowFiller(input, 1);
        sample.clear();
        input.schema().columns().forEach(column -> RowValues.set(sample, column, sampleOf(column.type())));
        sample.end();
        Batch batch = sample.batch();
        batch.useTimeline(new Timeline(1));
        filler.clear();
        try {
            mapper.forWorker().map(inputRow.wrap(batch, 0), filler);
        } catch (WrongColumnException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            // The mapper may refuse these values, which says nothing about real ones.
        } finally {
            inputRow.release();
        }
    }

    /** A value that is not zero, since a mapper may divide by it. */
    private static Object sampleOf(ColumnType type) {
        return switch (type.family()) {
            case BOOL -> true;
            case DECIMAL -> type.isFloating() ? BigDecimal.ONE : BigDecimal.valueOf(1, type.scale());
            default -> 1L;
        };
    }
}
