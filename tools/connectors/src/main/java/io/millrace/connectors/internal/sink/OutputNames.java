package io.millrace.connectors.internal.sink;

import io.millrace.connectors.internal.output.Codec;
import io.millrace.connectors.spelling.Format;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the ending of an output's name promises. */
public final class OutputNames {
    private static final Pattern CSV = Pattern.compile("(?is).+\\.csv");
    private static final Pattern JSON = Pattern.compile("(?is).+\\.(jsonl|ndjson|json)");
    private static final Pattern PARQUET = Pattern.compile("(?is).+\\.parquet");
    private static final Pattern COMPRESSED = Pattern.compile("(?is)(.+)\\.(?:(gz)|zstd?)");
    private static final Pattern ARCHIVE = Pattern.compile("(?is)(.+)\\.(tar|tgz|zip|bz2|xz|lz4|7z|gz|zstd?)");
    private static final Pattern FOREIGN = Pattern.compile("(?is)(.+)\\.(avro|orc|arrow|feather|xlsx?|tsv)");

    private static final Pattern OTHER_PLACEHOLDER = Pattern.compile("\\{(?!date})\\w+}");

    private OutputNames() {}

    /** The format that a file's name stands for, if any. */
    public static Optional<Format> formatOf(String name) {
        String plain = withoutCodec(name);
        if (JSON.matcher(plain).matches()) {
            return Optional.of(Format.JSONL);
        }
        if (PARQUET.matcher(plain).matches()) {
            return Optional.of(Format.PARQUET);
        }
        return CSV.matcher(plain).matches() ? Optional.of(Format.CSV) : Optional.empty();
    }

    /** The compression that a file's name stands for, if any. */
    public static Optional<Codec> codecOf(Path output) {
        Matcher name = COMPRESSED.matcher(output.toString());
        return name.matches() ? Optional.of(name.group(2) == null ? Codec.ZSTD : Codec.GZIP) : Optional.empty();
    }

    private static String withoutCodec(String name) {
        Matcher compressed = COMPRESSED.matcher(name);
        return compressed.matches() ? compressed.group(1) : name;
    }

    /**
     * Makes sure that a file's name promises nothing that outputs do not have.
     *
     * @throws IllegalArgumentException if it ends in {@code .zip}, {@code .avro} or the like
     */
    public static void requireKnown(Path output) {
        Matcher placeholder = OTHER_PLACEHOLDER.matcher(output.toString());
        if (DatePattern.isPattern(output) && placeholder.find()) {
            throw new IllegalArgumentException(
                    output + " has " + placeholder.group() + ", and only {date} stands for anything. Leave it out.");
        }
        String plain = withoutCodec(output.toString());
        Matcher archive = ARCHIVE.matcher(plain);
        if (archive.matches()) {
            throw new IllegalArgumentException(output + " is named for a compression that Millrace does not write."
                    + " Write " + archive.group(1) + ".gz or " + archive.group(1) + ".zst.");
        }
        Matcher foreign = FOREIGN.matcher(plain);
        if (foreign.matches()) {
            throw new IllegalArgumentException(output + " is named for a format that Millrace does not write. Write "
                    + foreign.group(1) + ".csv, .jsonl or .parquet, and convert it afterwards.");
        }
        formatOf(plain).ifPresent(format -> requireSuits(output, format));
    }

    /** Refuses a name that promises a compression that the format cannot have. */
    public static void requireSuits(Path output, Format format) {
        if (format == Format.PARQUET && codecOf(output).isPresent()) {
            throw new IllegalArgumentException(output + " is named as a compressed file, but Parquet is compressed"
                    + " within. Write " + withoutCodec(output.toString()) + ".");
        }
    }
}
