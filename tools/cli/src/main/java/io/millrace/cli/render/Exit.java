package io.millrace.cli.render;

/** The exit codes. */
public final class Exit {
    /** Finished, or stopped cleanly by a signal or by the reader of the output. */
    public static final int OK = 0;

    public static final int FAILED = 1;

    /** Wrong usage, or an input whose layout is ambiguous. */
    public static final int USAGE = 2;

    /** Finished, but the results lack late or unreadable rows for which no file was named. */
    public static final int ROWS_LEFT_OUT = 3;

    private Exit() {}
}
