package io.millrace.connectors.internal.input;

import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** Names the instrument of an input that has no column for it, after its file or by the pattern of {@code --name}. */
final class InstrumentNames {
    private static final String FILE = "{file}";
    private static final String DIRECTORY = "{dir}";

    private static final Pattern EXTENSIONS =
            Pattern.compile("(?i)(?<=.)(\\.(csv|tsv|psv|txt|dat|json|jsonl|ndjson))?(\\.(gz|zst|zip))?$");

    private InstrumentNames() {}

    static boolean hasPath(Input input) {
        return input instanceof Input.File || input instanceof Input.Pipe || input instanceof Input.Run;
    }

    static String withoutExtensions(String file) {
        return EXTENSIONS.matcher(file).replaceFirst("");
    }

    static boolean isPattern(String name) {
        return name.contains(FILE) || name.contains(DIRECTORY);
    }

    /** What a pattern gives for an input. */
    static String fill(String pattern, Input input) {
        Path parent = hasPath(input)
                ? Path.of(input.name()).toAbsolutePath().normalize().getParent()
                : null;
        Path directory = parent == null ? null : parent.getFileName();
        return pattern.replace(DIRECTORY, Objects.toString(directory, "")).replace(FILE, Layout.nameOf(input));
    }

    /** What a pattern gives for a member of an archive. The directory of one that lies in none is the archive. */
    static String fill(String pattern, Input archive, String member) {
        String[] steps = member.split("/", -1);
        return pattern.replace(DIRECTORY, steps.length > 1 ? steps[steps.length - 2] : Layout.nameOf(archive))
                .replace(FILE, withoutExtensions(steps[steps.length - 1]));
    }

    /** The option that gives two files or members, whose paths these are, a name each. */
    static String optionToTellApart(String path, String other) {
        boolean sameFile = path.replaceFirst("(?s).*/", "").equals(other.replaceFirst("(?s).*/", ""));
        return "--name '" + (sameFile ? DIRECTORY : FILE) + "'";
    }
}
