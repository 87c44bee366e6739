package io.millrace.connectors.internal.folder;

import io.millrace.JournalReader;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import java.io.File;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/** A folder or a pattern, which stands for the files that it holds or matches. */
public final class Folder implements InputSource {
    private final Path argument;
    private final Path root;
    private final Glob glob;

    private Folder(Path argument, Path root, Glob glob) {
        this.argument = argument;
        this.root = root;
        this.glob = glob;
    }

    /** Empty for a file, for the directory of a run, and for a path with nothing at it and no wildcard in it. */
    public static Optional<Folder> at(Path path) {
        if (Files.exists(path)) {
            return Files.isDirectory(path) && !JournalReader.exists(path)
                    ? Optional.of(new Folder(path, path, Glob.ALL))
                    : Optional.empty();
        }
        Path root = Objects.requireNonNullElse(path.getRoot(), Path.of(""));
        for (int i = 0; i < path.getNameCount(); i++) {
            Path next = root.resolve(path.getName(i));
            String name = path.getName(i).toString();
            String rest = path.subpath(i, path.getNameCount()).toString().replace(File.separatorChar, '/');
            if (!Files.exists(next) && Glob.hasWildcard(name.contains("{") ? rest : name)) {
                return Optional.of(new Folder(path, root, new Glob(rest)));
            }
            root = next;
        }
        return Optional.empty();
    }

    @Override
    public String name() {
        return argument.toString();
    }

    @Override
    public boolean isLive() {
        return false;
    }

    /** The folder itself, or the part of a pattern before its first wildcard. */
    public Path root() {
        return root;
    }

    Glob glob() {
        return glob;
    }

    public boolean isPattern() {
        return !root.equals(argument);
    }

    /** @param isNamed whether the pattern matches this very name */
    boolean admits(NameKind kind, boolean isNamed) {
        return kind == NameKind.DATA || (kind.isHidden() ? glob.namesHidden() : isNamed && glob.namesEnding());
    }

    /** What it holds now, outside the excluded directories. */
    public Listing list(List<Path> excluded) {
        try {
            return new FolderWalk(this).run(excluded);
        } catch (IOException e) {
            throw InputException.reading(name(), e);
        }
    }

    /** Whether a file at a path would be among its files, once it is there. */
    public boolean covers(Path file) {
        Path base = real(root);
        Path target = real(file);
        if (!target.startsWith(base) || target.equals(base)) {
            return false;
        }
        String name = "";
        boolean isInMatch = false;
        for (Path step : base.relativize(target)) {
            name = name.isEmpty() ? step.toString() : name + "/" + step;
            boolean isNamed = !isInMatch && glob.matches(name);
            if (!admits(NameKind.of(step.toString()), isNamed)) {
                return false;
            }
            isInMatch |= isNamed;
        }
        return isInMatch;
    }

    /** A path without links, as far as it exists. */
    private static Path real(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException notThere) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : real(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}
