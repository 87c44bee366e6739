package io.millrace.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Stderr: lines for the user, and on a terminal one line of progress beneath them. Any thread may call it. */
final class Messages {
    private static final String ERASE_LINE = "\r\033[K";
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n]]");

    private final PrintStream err;
    private final boolean isTerminal;
    private boolean showsProgress;
    private UnaryOperator<String> wording = UnaryOperator.identity();

    Messages(PrintStream err, boolean isTerminal) {
        this.err = err;
        this.isTerminal = isTerminal;
    }

    boolean isTerminal() {
        return isTerminal;
    }

    /** Messages quote the input, which must not be able to command the terminal. */
    static String harmless(String message) {
        return UNSAFE.matcher(message).replaceAll("?");
    }

    /** Has later messages name options as the user gave them. */
    synchronized void reword(UnaryOperator<String> newWording) {
        wording = newWording;
    }

    void say(String message) {
        say(message, "");
    }

    /** The ending is not reworded, so it may hold a command. */
    synchronized void say(String message, String ending) {
        clearProgress();
        err.println(harmless(wording.apply(message) + ending));
    }

    void warn(String message) {
        say("Warning: " + message);
    }

    synchronized void trace(Throwable failure) {
        failure.printStackTrace(err);
    }

    synchronized void showProgress(String line) {
        err.print(ERASE_LINE + line);
        err.flush();
        showsProgress = true;
    }

    synchronized void clearProgress() {
        if (showsProgress) {
            err.print(ERASE_LINE);
            err.flush();
            showsProgress = false;
        }
    }

    /** A stream to the same terminal, whose lines never run into the progress line. */
    OutputStream sharingTerminalWith(OutputStream out) {
        return new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                synchronized (Messages.this) {
                    clearProgress();
                    out.write(bytes, offset, length);
                    out.flush();
                }
            }
        };
    }

    /** As in {@code 1 row} and {@code 2,400 rows}. */
    static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@code String.format} would load the locale data, which takes longer than a small job. */
    static String grouped(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }
}
