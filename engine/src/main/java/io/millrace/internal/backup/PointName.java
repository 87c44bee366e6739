package io.millrace.internal.backup;

import io.millrace.extension.BackupStore;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the object of a {@link Point}. No two directories give the same name, so none can overwrite another's.
 *
 * @param number rises with each point of a backup
 * @param writer the directory that wrote it
 */
record PointName(long number, UUID writer) implements Comparable<PointName> {
    static final String FOLDER = "points";

    private static final Pattern NAME =
            Pattern.compile(FOLDER + "/(\\d{12})-([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})");

    /** Those that a store has, newest first. */
    static List<PointName> allIn(BackupStore store) throws IOException {
        return store.list(FOLDER).keySet().stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(parts -> new PointName(Long.parseLong(parts.group(1)), UUID.fromString(parts.group(2))))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    /** Whether an object is what an upload of a point left when it broke off. */
    static boolean isOfDraft(String object) {
        Matcher name = NAME.matcher(object);
        return name.lookingAt() && object.substring(name.end()).equals(FolderStore.DRAFT_SUFFIX);
    }

    @Override
    public int compareTo(PointName other) {
        return number != other.number ? Long.compare(number, other.number) : writer.compareTo(other.writer);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s/%012d-%s", FOLDER, number, writer);
    }
}
