package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A sink that keeps each row as a line, and goes back to each checkpoint. */
final class Lines implements Sink<Row> {
    final List<String> lines = new ArrayList<>();

    static Lines of(String name, Flow flow) {
        Lines sink = new Lines();
        flow.to(name, sink);
        return sink;
    }

    /** The rows of a run's journal. */
    static List<String> ofJournal(Path dir) {
        List<String> lines = new ArrayList<>();
        try (JournalReader journal = JournalReader.open(dir)) {
            while (journal.next()) {
                for (int i = 0; i < journal.rowCount(); i++) {
                    lines.add(Ticks.format(journal.row(i)));
                }
            }
        }
        return lines;
    }

    /** Shows the first difference alone, since the lists may be long. */
    static void assertSame(List<String> actual, List<String> expected) {
        assertThat(expected).isNotEmpty();
        for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
            if (!actual.get(i).equals(expected.get(i))) {
                assertThat(actual.get(i)).as("line %d", i).isEqualTo(expected.get(i));
            }
        }
        assertThat(actual.size()).as("lines").isEqualTo(expected.size());
    }

    void assertAre(List<String> expected) {
        assertSame(lines, expected);
    }

    void assertAreInAnyOrder(List<String> expected) {
        assertSame(lines.stream().sorted().toList(), expected.stream().sorted().toList());
    }

    @Override
    public long open(SinkPosition checkpointed) {
        lines.subList((int) Math.min(lines.size(), checkpointed.results()), lines.size())
                .clear();
        return checkpointed.results();
    }

    @Override
    public void accept(Row row) {
        lines.add(Ticks.format(row));
    }
}
