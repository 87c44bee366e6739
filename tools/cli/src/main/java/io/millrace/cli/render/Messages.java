package io.millrace.cli.render;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.SettingNames;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;

/** Stderr: lines for the user, and on a terminal one line of progress beneath them. Any thread may call it. */
public final class Messages {
    private static final String ERASE_LINE = "\r\033[K";
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n]]");

    private final PrintStream err;
    private final boolean isTerminal;
    private boolean showsProgress;
    private volatile SettingNames names = Flags.NAMES;

    public Messages(PrintStream err, boolean isTerminal) {
        this.err = err;
        this.isTerminal = isTerminal;
    }

    public boolean isTerminal() {
        return isTerminal;
    }

    /** Messages quote the input, which must not be able to command the terminal. */
    public static String harmless(String message) {
        return UNSAFE.matcher(message).replaceAll("?");
    }

    /** How messages name settings. */
    public SettingNames names() {
        return names;
    }

    public void useNames(SettingNames given) {
        names = given;
    }

    public synchronized void say(String message) {
        clearProgress();
        err.println(harmless(message));
    }

    public void show(Diagnostic diagnostic) {
        say((diagnostic.kind() == Diagnostic.Kind.NOTE ? "" : "Warning: ")
                + diagnostic.message().spell(names));
    }

    public synchronized void trace(Throwable failure) {
        failure.printStackTrace(err);
    }

    public synchronized void showProgress(String line) {
        err.print(ERASE_LINE + line);
        err.flush();
        showsProgress = true;
    }

    public synchronized void clearProgress() {
        if (showsProgress) {
            err.print(ERASE_LINE);
            err.flush();
            showsProgress = false;
        }
    }

    /** A stream to the same terminal, whose lines never run into the progress line. */
    public OutputStream sharingTerminalWith(OutputStream out) {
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
    public static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@code String.format} would load the locale data, which takes longer than a small job. */
    public static String grouped(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }
}
