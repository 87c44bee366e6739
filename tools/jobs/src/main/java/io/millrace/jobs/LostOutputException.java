package io.millrace.jobs;

import static io.millrace.jobs.internal.setting.JobSettings.REPLAY;

import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import java.nio.file.Path;

/** An output file is not as the run left it, so the job cannot resume. A replay can write it anew, after which the job resumes. */
public final class LostOutputException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final transient Path directory;
    private final transient Message replaySettings;

    LostOutputException(OutputMismatchException cause, Path directory, Message replaySettings) {
        super(Message.of("{} Or write it anew with {}, and then resume.", cause, REPLAY.to(directory)), cause);
        this.directory = directory;
        this.replaySettings = replaySettings;
    }

    /** The run's directory, which is to be replayed. */
    public Path directory() {
        return directory;
    }

    /** The settings with which a replay writes the file. */
    public Message replaySettings() {
        return replaySettings;
    }
}
