package io.millrace.sql.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.Queries;
import io.millrace.sql.internal.parse.Analysis;
import io.millrace.sql.internal.parse.FunctionNames;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.query.QuerySettings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * A select list over the table {@code t}. It is run on each row alone and on random batches of the rows, which must
 * agree. A list of one condition is also run as a filter.
 */
final class Projection {
    /** How the result of a row that cannot be computed begins. */
    static final String FAILURE = "Cannot compute";

    private static final int[] BATCH_SIZES = {1, 2, 40, 0, 7, Batch.MAX_ROWS, 3, 100, 1, 20};

    private final Schema input;
    private final Schema result;
    private final BatchMapper mapper;
    private final RowFilter filter;
    private final String list;
    private final Map<String, Boolean> zeroesByLine = new HashMap<>();
    private final List<Boolean> dividedByZero = new ArrayList<>();

    Projection(Schema input, ZoneId zone, String list) {
        this(input, zone, list, new FunctionNames());
    }

    Projection(Schema input, ZoneId zone, String list, FunctionNames functions) {
        Analysis analysis = new Analysis(new SqlText("SELECT " + list + " FROM t"), Map.of("t", input), Map.of())
                .calling(functions);
        List<RexNode> nodes = ((Project) analysis.query().rel).getProjects();
        Expressions expressions = new Expressions(input.columns(), zone, QuerySettings.defaults(), node -> "a value");
        Schema.Builder columns = Schema.builder();
        IntStream.range(0, nodes.size()).forEach(i -> columns.column("c" + i, expressions.typeOf(nodes.get(i))));
        this.input = input;
        this.list = list;
        result = columns.build();
        mapper = (BatchMapper) expressions.mapper(nodes, result).forWorker();
        boolean isCondition = nodes.size() == 1 && result.column("c0").type().equals(ColumnType.BOOL);
        filter = isCondition ? expressions.filter(nodes.get(0)).forWorker() : null;
    }

    /** Each line, and each with one of its cells null. */
    static List<String> withNulls(List<String> lines) {
        List<String> all = new ArrayList<>(lines);
        for (String line : lines) {
            for (int i = 0; i < line.split(",", -1).length; i++) {
                String[] cells = line.split(",", -1);
                cells[i] = "";
                all.add(String.join(",", cells));
            }
        }
        return all;
    }

    Schema result() {
        return result;
    }

    BatchMapper mapper() {
        return mapper;
    }

    /** Whether each line that has been run by itself divided by zero. */
    List<Boolean> dividedByZero() {
        return dividedByZero;
    }

    /** Each line's result, or the message of its error. */
    List<String> run(List<String> lines) {
        List<String> results = eachRow(lines);
        List<Integer> all = IntStream.range(0, lines.size()).boxed().toList();
        List<Integer> good =
                all.stream().filter(i -> !results.get(i).startsWith(FAILURE)).toList();
        Random random = new Random(list.hashCode());
        Batches batches = new Batches(input, random.nextLong());
        for (int size : BATCH_SIZES) {
            List<Integer> from = good.isEmpty() || random.nextInt(4) == 0 ? all : good;
            List<Integer> picked =
                    random.ints(size, 0, from.size()).mapToObj(from::get).toList();
            check(
                    batches.scattered(picked.stream().map(lines::get).toList()),
                    picked.stream().map(results::get).toList());
            long counted = ((Dividing) mapper).takeZeroDivisions();
            if (good.containsAll(picked)) {
                assertThat(counted)
                        .as("divisions by zero in %s", list)
                        .isEqualTo(picked.stream()
                                .map(lines::get)
                                .filter(zeroesByLine::get)
                                .count());
            }
        }
        return results;
    }

    private List<String> eachRow(List<String> lines) {
        RowFiller in = new RowFiller(new RowLayout(input), 1);
        RowFiller out = new RowFiller(new RowLayout(result), 1);
        BatchRow row = new BatchRow(new RowLayout(input)).wrap(in.batch(), 0);
        BatchRow mapped = new BatchRow(new RowLayout(result)).wrap(out.batch(), 0);
        List<String> results = new ArrayList<>();
        for (String line : lines) {
            in.clear();
            Queries.fill(in, line);
            in.end();
            out.clear();
            try {
                mapper.map(row, out);
            } catch (EvaluationException e) {
                results.add(e.getMessage());
                continue;
            }
            out.end();
            dividedByZero.add(((Dividing) mapper).takeZeroDivisions() > 0);
            zeroesByLine.put(line, dividedByZero.get(dividedByZero.size() - 1));
            String cells = Queries.line(mapped);
            results.add(cells);
            if (filter != null) {
                assertThat(filter.test(row)).as("%s on %s", list, line).isEqualTo(cells.equals("true"));
            }
        }
        return results;
    }

    private void check(Batch in, List<String> expected) {
        Batch out = Batch.view(result);
        if (expected.stream().anyMatch(line -> line.startsWith(FAILURE))) {
            assertThatThrownBy(() -> mapper.mapAll(in, out), "%s", list)
                    .isInstanceOfAny(ArithmeticException.class, IllegalArgumentException.class);
            if (filter != null) {
                assertThatThrownBy(() -> Batches.select(filter, in), "%s", list)
                        .isInstanceOfAny(ArithmeticException.class, IllegalArgumentException.class);
            }
            return;
        }
        mapper.mapAll(in, out);
        BatchRow row = new BatchRow(new RowLayout(result));
        List<String> actual = new ArrayList<>();
        List<Integer> passing = new ArrayList<>();
        for (int i = 0; i < in.count(); i++) {
            int position = in.selection()[i];
            actual.add(Queries.line(row.wrap(out, position)));
            if (expected.get(i).equals("true")) {
                passing.add(position);
            }
        }
        assertThat(actual).as("%s", list).isEqualTo(expected);
        result.columns().forEach(column -> checkVector(out.column(column.index()), column, in));
        if (filter != null) {
            assertThat(Batches.select(filter, in)).as("%s", list).isEqualTo(passing);
        }
    }

    private void checkVector(Vector vector, Column column, Batch in) {
        long bitsOfNulls = 0;
        for (int i = 0; i < in.count(); i++) {
            int position = in.selection()[i];
            bitsOfNulls |= vector.isNull(position) ? vector.words()[position] | vector.high(position) : 0;
        }
        assertThat(bitsOfNulls).as("the words of nulls in %s", list).isZero();
        assertThat(vector.type()).isEqualTo(column.type());
    }
}
