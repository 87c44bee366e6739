package io.millrace.error;

import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import java.util.List;

/** The state in a directory or savepoint is of another job, so this one cannot go on from it. A replay of the journal still can. */
public final class JobChangedException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final String path;
    private final String[] differences;

    /** Makes one. The engine does, and so may a test. */
    public JobChangedException(Message message, Path path, List<String> differences) {
        super(message, null);
        this.path = path.toString();
        this.differences = differences.toArray(String[]::new);
    }

    /** The directory or savepoint that holds the state. */
    public Path path() {
        return Path.of(path);
    }

    /** How the job differs from the stored one, a clause for each difference. The wording is for people, and may change. */
    public List<String> differences() {
        return List.of(differences);
    }
}
