package io.millrace.connectors.internal.layout.names;

import io.millrace.connectors.input.BatchSource;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Names the instrument of an input that has no column for it, after its file or by the pattern of {@link ReadOption#NAME}. */
public final class InstrumentNames {
    private static final String FILE = "{file}";
    private static final String DIRECTORY = "{dir}";

    private static final Pattern EXTENSIONS =
            Pattern.compile("(?i)(?<=.)(\\.(csv|tsv|psv|txt|dat|json|jsonl|ndjson))?(\\.(gz|zst|zip))?$");

    private InstrumentNames() {}

    /** The name of an input's file without its extensions, or the last part of its address. */
    public static String nameOf(InputSource input) {
        String name = input.name();
        if (input.path().isPresent()) {
            Path file = input.path().get().getFileName();
            if (file != null
                    && input instanceof BatchSource
                    && !Files.isDirectory(input.path().get())) {
                return file.toString().replaceFirst("(?<=.)\\.\\w+$", "");
            }
            return file == null ? name : withoutExtensions(file.toString());
        }
        return name.contains("://") ? name.replaceFirst("/*(\\?.*)?$", "").replaceFirst(".*/", "") : name;
    }

    private static String withoutExtensions(String file) {
        return EXTENSIONS.matcher(file).replaceFirst("");
    }

    public static boolean isPattern(String name) {
        return name.contains(FILE) || name.contains(DIRECTORY);
    }

    /** What a pattern gives for an input. */
    public static String fill(String pattern, InputSource input) {
        String directory = input.path()
                .map(path -> path.toAbsolutePath().normalize().getParent())
                .map(Path::getFileName)
                .map(Path::toString)
                .orElse("");
        return pattern.replace(DIRECTORY, directory).replace(FILE, nameOf(input));
    }

    /** What a pattern gives for a member of an archive. The directory of one that lies in none is the archive. */
    public static String fill(String pattern, InputSource archive, String member) {
        String[] steps = member.split("/", -1);
        return pattern.replace(DIRECTORY, steps.length > 1 ? steps[steps.length - 2] : nameOf(archive))
                .replace(FILE, withoutExtensions(steps[steps.length - 1]));
    }

    /** The option that gives two files or members, whose paths these are, a name each. */
    public static Message optionToTellApart(String path, String other) {
        boolean sameFile = path.replaceFirst("(?s).*/", "").equals(other.replaceFirst("(?s).*/", ""));
        return ReadOption.NAME.to("'" + (sameFile ? DIRECTORY : FILE) + "'");
    }
}
