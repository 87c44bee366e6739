package io.millrace.connectors.internal.folder;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * What a {@link Folder} holds at one moment.
 *
 * @param entries its files, and its directories of earlier runs, in natural order
 * @param folders all that were searched, in which a new file could appear
 * @param passedOver what the user may have meant as data, and is not read
 */
public record Listing(List<Entry> entries, List<Path> folders, List<String> passedOver) {
    /** A file or a run, named by its path from the folder's root. */
    public record Entry(String name, Path path, BasicFileAttributes attributes) {
        public boolean isRun() {
            return attributes.isDirectory();
        }
    }
}
