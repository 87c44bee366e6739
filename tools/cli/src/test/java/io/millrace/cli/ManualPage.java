package io.millrace.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README or a page under docs, with its fenced blocks and the text outside them. */
record ManualPage(Path file, List<Block> blocks, List<String> prose) {
    private static final Pattern MARK = Pattern.compile("<!-- (not run|file): (\\S.*) -->");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    /**
     * A fenced block.
     *
     * @param runs false if the comment above it gives a reason not to run it
     * @param savedAs the file that the comment above it says the reader saves it as, or empty
     */
    record Block(String page, int line, String language, String text, boolean runs, String savedAs) {
        boolean is(String wanted) {
            return language.equals(wanted);
        }

        String place() {
            return page + ", line " + line;
        }
    }

    static List<ManualPage> all() throws IOException {
        List<ManualPage> pages = new ArrayList<>(List.of(read(Outcome.ROOT.resolve("README.md"))));
        try (Stream<Path> files = Files.walk(Outcome.ROOT.resolve("docs"))) {
            for (Path file : files.filter(ManualPage::isPage).sorted().toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    static boolean isPage(Path file) {
        return file.toString().endsWith(".md");
    }

    static ManualPage read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<Block> blocks = new ArrayList<>();
        List<String> prose = new ArrayList<>();
        int at = 0;
        while (at < lines.size()) {
            String line = lines.get(at++);
            if (!line.strip().startsWith("```")) {
                prose.add(line);
                continue;
            }
            int fence = at;
            while (!lines.get(at).strip().equals("```")) {
                at++;
            }
            String text = String.join("\n", lines.subList(fence, at++)).stripIndent() + "\n";
            Matcher mark = MARK.matcher(lines.get(fence - 2).strip());
            String kind = mark.matches() ? mark.group(1) : "";
            blocks.add(new Block(
                    file.getFileName().toString(),
                    fence,
                    line.strip().substring(3),
                    text,
                    !kind.equals("not run"),
                    kind.equals("file") ? mark.group(2) : ""));
        }
        return new ManualPage(file, blocks, prose);
    }

    /** The targets of links and images, other than those on the web. */
    List<String> links() {
        return prose.stream()
                .flatMap(line -> LINK.matcher(line.replaceAll("`[^`]*`", "")).results())
                .map(link -> link.group(1))
                .filter(target -> !target.contains("://"))
                .toList();
    }

    /** The anchors that GitHub gives the headings. */
    List<String> anchors() {
        return prose.stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }
}
