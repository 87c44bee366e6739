package io.millrace.sql.internal.parse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds the tables that a query reads, before their columns are known and it can be planned. Neither a name that WITH
 * gives nor the FROM of an expression counts. Wrong SQL is left for the planner to refuse.
 */
public final class TableNames {
    /** A comment, text, a quoted name, a word, or any other character. */
    private static final Pattern TOKEN =
            Pattern.compile("(?U)--.*|(?s:/\\*.*?(?:\\*/|\\z))|'[^']*'|\"[^\"]*\"|`[^`]*`|\\w+|\\S");

    private static final Set<String> AFTER_FROM =
            Set.of("where", "group", "having", "window", "qualify", "order", "limit", "union", "intersect", "except");

    private enum Clause {
        WITH,
        SELECT,
        FROM,
        OTHER
    }

    /** The whole query, or what is within one pair of parentheses. */
    private static final class Level {
        final Set<String> ownNames = new HashSet<>();
        Clause clause = Clause.OTHER;
        String beingDefined = "";
        boolean tableFollows;
    }

    private final Deque<Level> levels = new ArrayDeque<>();
    private final Set<String> tables = new HashSet<>();

    private TableNames() {
        levels.push(new Level());
    }

    /** The tables that a query reads, in lower case. */
    public static Set<String> in(String sql) {
        String[] tokens = TOKEN.matcher(sql.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
                .toArray(String[]::new);
        TableNames names = new TableNames();
        for (int i = 0; i < tokens.length; i++) {
            names.take(i == 0 ? "" : tokens[i - 1], tokens[i], i + 1 == tokens.length ? "" : tokens[i + 1]);
        }
        return names.tables;
    }

    private void take(String previous, String token, String next) {
        Level level = levels.element();
        boolean isTable = level.tableFollows;
        level.tableFollows = false;
        switch (token) {
            case "(" -> {
                Level inner = new Level();
                inner.tableFollows = isTable;
                levels.push(inner);
            }
            case ")" -> close(next);
            case "with" -> level.clause = level.clause == Clause.OTHER ? Clause.WITH : level.clause;
            case "select" -> level.clause = Clause.SELECT;
            case "from" -> {
                if (level.clause == Clause.SELECT && !previous.equals("distinct")) {
                    level.clause = Clause.FROM;
                    level.tableFollows = true;
                }
            }
            case "join", "table" -> level.tableFollows = true;
            case "," -> level.tableFollows = level.clause == Clause.FROM;
            default -> {
                String name = token.replaceAll("[\"`]", "");
                if (level.clause == Clause.WITH && (previous.equals("with") || previous.equals(","))) {
                    level.beingDefined = name;
                } else if (isTable && !next.equals("(")) {
                    if (levels.stream().noneMatch(around -> around.ownNames.contains(name))) {
                        tables.add(name);
                    }
                } else if (AFTER_FROM.contains(token) && level.clause == Clause.FROM) {
                    level.clause = Clause.OTHER;
                }
            }
        }
    }

    /** A name that WITH gives hides a table only once its own query has ended. */
    private void close(String next) {
        if (levels.size() > 1) {
            levels.pop();
        }
        Level level = levels.element();
        if (level.clause == Clause.WITH && !next.equals("as")) {
            level.ownNames.add(level.beingDefined);
        }
    }
}
