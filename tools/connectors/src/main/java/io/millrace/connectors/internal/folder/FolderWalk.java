package io.millrace.connectors.internal.folder;

import io.millrace.JournalReader;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import java.io.IOException;
import java.nio.file.*;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.*;

/** One search of a folder. Links are followed, but what several paths lead to is taken once, so that no loop is endless and no row counts twice. */
final class FolderWalk {
    private final Folder folder;
    private final Set<Object> seen = new HashSet<>();
    /** Links come last, so that a file keeps its own name when a link such as {@code latest.csv} leads to it too. */
    private final Deque<Step> links = new ArrayDeque<>();

    private final List<Listing.Entry> entries = new ArrayList<>();
    private final List<Path> folders = new ArrayList<>();
    private final List<String> passedOver = new ArrayList<>();

    /** @param isInMatch whether it lies in a folder that the pattern matches, of which all is taken */
    private record Step(String name, Path path, boolean isInMatch) {}

    FolderWalk(Folder folder) {
        this.folder = folder;
    }

    Listing run(List<Path> excluded) throws IOException {
        for (Path path : excluded) {
            if (Files.isDirectory(path)) {
                seen.add(keyOf(path, Files.readAttributes(path, BasicFileAttributes.class)));
            }
        }
        Path root = folder.root();
        if (Files.isDirectory(root)) {
            seen.add(keyOf(root, Files.readAttributes(root, BasicFileAttributes.class)));
            search(root, "", false);
        }
        while (!links.isEmpty()) {
            visit(links.remove(), true);
        }
        entries.sort(Comparator.comparing(Listing.Entry::name, NaturalOrder.OF_NAMES));
        return new Listing(entries, folders, passedOver);
    }

    private static Object keyOf(Path path, BasicFileAttributes attributes) throws IOException {
        return attributes.fileKey() == null ? path.toRealPath() : attributes.fileKey();
    }

    private void search(Path directory, String prefix, boolean isInMatch) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(directory)) {
            children.forEach(child -> names.add(String.valueOf(child.getFileName())));
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        if (names.contains("_delta_log")) {
            throw new LayoutException(
                    "{} is a Delta table, whose files also hold rows that have been deleted. Export the table, and name the export.",
                    directory);
        }
        folders.add(directory);
        Collections.sort(names);
        for (String name : names) {
            visit(new Step(prefix + name, directory.resolve(name), isInMatch), false);
        }
    }

    private void visit(Step step, boolean followsLink) throws IOException {
        boolean isMatch = step.isInMatch || folder.glob().matches(step.name);
        if (!isMatch && !folder.glob().mayMatchIn(step.name)) {
            return;
        }
        NameKind kind = NameKind.of(String.valueOf(step.path.getFileName()));
        if (!folder.admits(kind, isMatch && !step.isInMatch)) {
            if (isMatch && kind.isWorthANote()) {
                passedOver.add(step.name);
            }
            return;
        }
        try {
            BasicFileAttributes attributes = followsLink
                    ? Files.readAttributes(step.path, BasicFileAttributes.class)
                    : Files.readAttributes(step.path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (attributes.isSymbolicLink()) {
                links.add(step);
            } else if ((isMatch || attributes.isDirectory()) && seen.add(keyOf(step.path, attributes))) {
                take(step, attributes, isMatch);
            }
        } catch (FileSystemException e) {
            // A file may go at any moment, and a link may lead nowhere or in a circle.
            if (followsLink && !Files.exists(step.path)) {
                passedOver.add(step.name);
            } else if (!(e instanceof NoSuchFileException)) {
                throw InputException.reading(step.path.toString(), e);
            }
        }
    }

    private void take(Step step, BasicFileAttributes attributes, boolean isMatch) throws IOException {
        if (attributes.isOther()) {
            passedOver.add(step.name);
        } else if (attributes.isDirectory() && !JournalReader.exists(step.path)) {
            search(step.path, step.name + "/", isMatch);
        } else if (isMatch) {
            entries.add(new Listing.Entry(step.name, step.path, attributes));
        }
    }
}
