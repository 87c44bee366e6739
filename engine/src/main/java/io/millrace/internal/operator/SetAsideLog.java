package io.millrace.internal.operator;

import io.millrace.internal.plan.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The rows that one step has set aside from one input for one reason: their count, which checkpoints keep, and a sample. The step's thread adds to
 * it, and any thread may read it. Only the first few rows after each reading are turned into text, so a flood of them allocates nothing.
 */
public final class SetAsideLog {
    public static final int SAMPLE_ROWS = 5;
    /** The reason for input that could not be read as rows. */
    public static final String UNREADABLE = "unreadable";

    private static final int MOST_CHARS = 400;

    private final Node input;
    private final String reason;
    private final Counter rows;
    private final Deque<String> sample = new ArrayDeque<>();
    private volatile int wanted = SAMPLE_ROWS;

    SetAsideLog(Node input, String reason, Counter rows) {
        this.input = input;
        this.reason = reason;
        this.rows = rows;
    }

    /** The node that gave the rows. */
    public Node input() {
        return input;
    }

    public String reason() {
        return reason;
    }

    public Counter rows() {
        return rows;
    }

    /** Counts a row, and returns whether to {@link #keep} it. */
    public boolean count() {
        rows.add(1);
        return wanted > 0;
    }

    public synchronized void keep(String row) {
        if (sample.size() == SAMPLE_ROWS) {
            sample.removeFirst();
        }
        sample.addLast(row.length() <= MOST_CHARS ? row : row.substring(0, MOST_CHARS) + "...");
        wanted = wanted - 1;
    }

    /** The rows that were kept last, oldest first. The next rows to be counted will take their places. */
    public synchronized List<String> sample() {
        wanted = SAMPLE_ROWS;
        return List.copyOf(sample);
    }
}
