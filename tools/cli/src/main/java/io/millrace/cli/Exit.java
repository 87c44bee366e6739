package io.millrace.cli;

/** The exit codes. */
final class Exit {
    /** Finished, or stopped cleanly by a signal or by the reader of the output. */
    static final int OK = 0;

    static final int FAILED = 1;

    /** Wrong usage, or an input whose layout is ambiguous. */
    static final int USAGE = 2;

    /** Finished, but the results lack late or unreadable rows for which no file was named. */
    static final int ROWS_LEFT_OUT = 3;

    private Exit() {}
}
