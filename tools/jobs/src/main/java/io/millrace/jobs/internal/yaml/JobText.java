package io.millrace.jobs.internal.yaml;

import io.millrace.jobs.spec.SettingException;
import java.nio.file.Path;
import java.util.Arrays;
import org.snakeyaml.engine.v2.api.LoadSettings;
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

/** The text of a job file, and places in it. A place is an index of code points, as the YAML parser counts. */
final class JobText {
    private static final int MAX_DEPTH = 20;

    private final Path file;
    private final String text;
    private final int[] points;

    JobText(Path file, String text) {
        this.file = file;
        this.text = text.replace("\r\n", "\n");
        points = this.text.codePoints().toArray();
    }

    /** Only the tree of nodes is built, so no tag can make an object and every value stays as it was spelled. */
    Node parse() {
        try {
            requireShallow();
            return new Compose(LoadSettings.builder().build())
                    .composeString(text)
                    .orElseThrow(() -> refuse(0, "The file is empty. A job has 'sources' and 'queries'."));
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
                        "Lists and keys are nested over " + MAX_DEPTH
                                + " deep here, which is the limit. A job has only keys under the names of its sources and queries.");
            }
        }
    }

    private String advice(int place) {
        return switch (place < points.length ? points[place] : 0) {
            case '-' -> "For stdin or stdout, write \"-\" in quotes.";
            case '\t' -> "Indent with spaces.";
            default -> "Check the indentation, and put SQL on the lines after 'sql: |'.";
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
