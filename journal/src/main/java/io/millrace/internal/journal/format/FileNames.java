package io.millrace.internal.journal.format;

import io.millrace.internal.journal.JournalException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Converts between the numbers of a journal's files, which run from 0 without gaps, and their names. Chronicle names a file after
 * the time at which it was begun, so file n is begun at n times five minutes on a logical clock that starts in 1970. The dates mean
 * nothing else.
 */
public final class FileNames {
    static final String SUFFIX = ".cq4";

    /** Names stop sorting in the year 10000, which is some 200 PiB of default-sized files away. */
    public static final int MAX_NUMBER = 840_000_000;

    private static final long SECONDS_PER_FILE = 300;

    /** As in {@code 19700101-0005V.cq4}. */
    private static final String ENDING = "V" + SUFFIX;

    private FileNames() {}

    public static long logicalMillis(int number) {
        return number * SECONDS_PER_FILE * 1000;
    }

    public static Path path(Path journalDir, int number) {
        return journalDir.resolve(name(number));
    }

    public static boolean hasSuffix(Path file) {
        return file.toString().endsWith(SUFFIX);
    }

    public static int number(Path file) {
        String name = file.getFileName().toString();

        try {
            LocalDateTime begun = LocalDateTime.of(
                    digits(name, 0, 4),
                    digits(name, 4, 6),
                    digits(name, 6, 8),
                    digits(name, 9, 11),
                    digits(name, 11, 13));
            long number = begun.toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_FILE;
            if (number >= 0 && number <= MAX_NUMBER && name.equals(name((int) number))) {
                return (int) number;
            }
            throw new JournalException(stray(file));
        } catch (NumberFormatException | IndexOutOfBoundsException | DateTimeException e) {
            throw new JournalException(stray(file), e);
        }
    }

    /** Every checkpoint handles several names, and a {@code DateTimeFormatter} allocates many times as much for each. */
    private static String name(int number) {
        LocalDateTime begun = LocalDateTime.ofEpochSecond(number * SECONDS_PER_FILE, 0, ZoneOffset.UTC);
        int date = begun.getYear() * 10_000 + begun.getMonthValue() * 100 + begun.getDayOfMonth();
        int hour = begun.getHour();
        int minute = begun.getMinute();
        return date + (hour < 10 ? "-0" : "-") + hour + (minute < 10 ? "0" : "") + minute + ENDING;
    }

    private static int digits(String name, int from, int to) {
        return Integer.parseInt(name, from, to, 10);
    }

    private static String stray(Path file) {
        return file + " is not named as a journal file is. Move it out of the journal's directory.";
    }
}
