package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** The text of a YAML file, and places in it. A place is an index of code points, as the YAML parser counts. */
final class YamlText {
    private static final int MAX_DEPTH = 20;

    private static final int MAX_BYTES = 2 << 20;

    private final Path file;
    private final Subject subject;
    private final String text;
    private final int[] points;

    /**
     * What a file is meant to be, in the words of messages.
     *
     * @param noun such as "job"
     * @param keys those that it must have
     * @param ifLarge advice for a file that is far too large
     * @param ifDeep advice for one that is nested too deeply
     * @param ifDash advice for one that stops being YAML at a dash
     * @param ifBroken advice for any other that is not YAML
     */
    record Subject(String noun, String keys, String ifLarge, String ifDeep, String ifDash, String ifBroken) {}

    /** Reads a file in UTF-8, or in UTF-16 with a mark, and gives the key that stands for all of it. */
    static YamlKey read(Path path, Subject subject) throws IOException {
        if (Files.isDirectory(path)) {
            throw new SettingException("{} is a directory. Name a {} file.", path, subject.noun());
        }
        YamlText text;
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingException(
                        "{} has over 2 MiB, which is the limit for a {} file. {}",
                        path,
                        subject.noun(),
                        subject.ifLarge());
            }
            StringWriter decoded = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(decoded);
            text = new YamlText(path, subject, decoded.toString());
        } catch (CharacterCodingException e) {
            throw new SettingException(
                    "{} is not text in UTF-8. Save the {} file in that encoding.", path, subject.noun());
        }
        YamlKey root = new YamlKey(text, String.valueOf(path.getFileName()), 0, text.parse());
        if (!root.hasChildren()) {
            throw root.refuse("This is no " + subject.noun() + ". A " + subject.noun() + " file is YAML with the keys "
                    + subject.keys() + ".");
        }
        return root;
    }

    private YamlText(Path file, Subject subject, String text) {
        this.subject = subject;
        this.file = file;
        this.text = text.replace("\r\n", "\n");
        points = this.text.codePoints().toArray();
    }

    /** Only the tree of nodes is built, so no tag can make an object and every value stays as it was spelled. */
    private Node parse() {
        try {
            requireShallow();
            return new Compose(LoadSettings.builder().build())
                    .composeString(text)
                    .orElseThrow(
                            () -> refuse(0, "The file is empty. A " + subject.noun() + " has " + subject.keys() + "."));
        } catch (MarkedYamlEngineException e) {
            int place = e.getProblemMark().map(Mark::getIndex).orElse(0);
            throw refuseExactly(place, "This is not YAML: " + e.getProblem().strip() + ". " + advice(place));
        } catch (YamlEngineException e) {
            throw new SettingException("{}", file + " is not YAML: " + e.getMessage());
        }
    }

    /** Composing recurses, and reading the parser's events does not. */
    private void requireShallow() {
        int depth = 0;
        for (Event event : new Parse(LoadSettings.builder().build()).parseString(text)) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw refuse(
                        event.getStartMark().map(Mark::getIndex).orElse(0),
                        "Lists and keys are nested over " + MAX_DEPTH + " deep here, which is the limit. "
                                + subject.ifDeep());
            }
        }
    }

    private String advice(int place) {
        if (text.lines()
                .limit(lineOf(place))
                .skip(Math.max(0, lineOf(place) - 2))
                .anyMatch(line -> line.contains("\u00a0"))) {
            return "This line or the one before has a no-break space, as pasted text often does. Type a plain one in its place.";
        }
        return switch (place < points.length ? points[place] : 0) {
            case '-' -> subject.ifDash();
            case '\t' -> "Indent with spaces.";
            default -> subject.ifBroken();
        };
    }

    static int placeOf(Node node) {
        return node.getStartMark().map(Mark::getIndex).orElse(0);
    }

    /**
     * The place of a character of a value. Indenting, folding and quoting add characters and change white space, but
     * keep the rest in order, so the value is matched against the file.
     */
    int placeIn(ScalarNode value, int line, int column) {
        int[] before = through(value.getValue(), line, column)
                .codePoints()
                .filter(point -> !Character.isWhitespace(point))
                .toArray();
        int found = placeOf(value);
        int next = contentOf(value);
        for (int point : before) {
            found = find(point, next);
            next = found + 1;
        }
        return found;
    }

    private static String through(String value, int line, int column) {
        int start = 0;
        for (int passed = 1; passed < line; passed++) {
            int end = value.indexOf('\n', start);
            start = end < 0 ? value.length() : end + 1;
        }
        return value.substring(0, Math.min(value.length(), start + Math.max(column, 1)));
    }

    private int contentOf(ScalarNode value) {
        ScalarStyle style = value.getScalarStyle();
        if (style == ScalarStyle.LITERAL || style == ScalarStyle.FOLDED) {
            return find('\n', placeOf(value));
        }
        return placeOf(value) + (value.isPlain() ? 0 : 1);
    }

    private int find(int point, int from) {
        int at = from;
        while (at < points.length && points[at] != point) {
            at++;
        }
        return at;
    }

    int lineOf(int place) {
        return 1
                + (int) Arrays.stream(points)
                        .limit(place)
                        .filter(point -> point == '\n')
                        .count();
    }

    SettingException refuse(int place, Object problem) {
        return new SettingException("{}, line {}: {}", file, lineOf(place), problem);
    }

    SettingException refuseExactly(int place, String problem) {
        int end = Math.min(place, points.length);
        int start = end;
        while (start > 0 && points[start - 1] != '\n') {
            start--;
        }
        return new SettingException(
                "{}", file + ", line " + lineOf(end) + ", column " + (end - start + 1) + ": " + problem);
    }
}
