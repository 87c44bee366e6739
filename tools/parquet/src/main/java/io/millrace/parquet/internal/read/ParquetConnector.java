package io.millrace.parquet.internal.read;

import io.millrace.connectors.input.InputConnector;
import io.millrace.connectors.input.InputSource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** Claims the regular files that are Parquet by name or by content. It is asked about every input, so it loads no library. */
public final class ParquetConnector implements InputConnector {
    @Override
    public Optional<InputSource> sourceFor(String input) {
        try {
            Path path = Path.of(input);
            boolean isParquet = !input.equals("-") && Files.isRegularFile(path) && (hasEnding(input) || hasMagic(path));
            return isParquet ? Optional.of(ParquetSource.of(path)) : Optional.empty();
        } catch (InvalidPathException | IOException e) {
            // Millrace's own connectors meet the same fault, and report it.
            return Optional.empty();
        }
    }

    private static boolean hasEnding(String input) {
        String name = input.toLowerCase(Locale.ROOT);
        return name.endsWith(".parquet") || name.endsWith(".parq") || name.endsWith(".pq");
    }

    private static boolean hasMagic(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            int first = file.readInt();
            if (first != Footer.MAGIC && first != Footer.ENCRYPTED_MAGIC) {
                return false;
            }
            file.seek(file.length() - Integer.BYTES);
            return file.readInt() == first;
        }
    }
}
