package io.millrace.connectors.internal.layout.names;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.records.TextFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Ranks the names of columns for each role. A name of a better rank wins, and two of the same rank are ambiguous. */
public final class UsualNames {
    /** The rank of a name that is not usual for a role. */
    public static final int UNUSUAL = Integer.MAX_VALUE;

    // From the best to the worst: names at the top level, nested ones by depth, weak ones, letters, and those beside
    // the rows.
    private static final int FOR_EACH_DEPTH = 10;
    private static final int WEAK = 1_000;
    private static final int LETTER = 2_000;
    private static final int BESIDE = 10_000;

    /** A path into JSON, as in {@code data.p}. */
    private static final Pattern PATH = Pattern.compile("[^\\s.]++(\\.[^\\s.]++)++");

    private static final Pattern DECORATION = Pattern.compile("[^\\p{L}\\p{N}]");

    private UsualNames() {}

    /** The rank of a column's name for a role, from 0 for the best. */
    public static int rank(Role role, String column) {
        if (Roles.isOfBars(role)) {
            return UNUSUAL;
        }
        if (isBeside(column)) {
            int rank = role == Role.TIME || role == Role.SYMBOL ? rank(role, withoutMark(column)) : UNUSUAL;
            return rank == UNUSUAL ? UNUSUAL : BESIDE + rank;
        }
        int whole = rank(role, column, 0);
        List<String> parents = parents(column);
        return whole != UNUSUAL
                        || parents.isEmpty()
                        || parents.stream().anyMatch(step -> VendorNames.hasWord("aside", step))
                ? whole
                : rank(role, leaf(column), parents.size());
    }

    private static int rank(Role role, String name, int depth) {
        String plain = withoutRemark(name);
        int place = VendorNames.place(role.columnName(), plain);
        if (place >= 0) {
            return FOR_EACH_DEPTH * depth + 2 * place;
        }
        int weak = VendorNames.place(role.columnName() + ".weak", plain);
        return weak < 0 ? UNUSUAL : WEAK + 2 * weak + Math.min(depth, 1);
    }

    /** The rank of a name of one letter that is known to stand for a role. */
    static int rankOfLetter(Role role) {
        // A vendor's one-letter time is the exchange's clock, so it beats a plain 'ts', which is that of the message.
        return role == Role.TIME ? 1 : LETTER;
    }

    /** Whether a column is a value of the JSON around the rows, and not of each row. */
    public static boolean isBeside(String column) {
        return column.startsWith(TextFormat.BESIDE);
    }

    /** A column's name without the mark of one that lies beside the rows. */
    public static String withoutMark(String column) {
        return isBeside(column) ? column.substring(TextFormat.BESIDE.length()) : column;
    }

    /** The last step of a dotted path, or else the whole name. */
    public static String leaf(String column) {
        String path = withoutMark(column);
        return PATH.matcher(path).matches() ? path.substring(path.lastIndexOf('.') + 1) : path;
    }

    /** The steps of a dotted path before its last. */
    public static List<String> parents(String column) {
        List<String> steps = PATH.matcher(column).matches() ? List.of(column.split("\\.", -1)) : List.of(column);
        return steps.subList(0, steps.size() - 1);
    }

    /** Whether a name can only be that of a symbol, which is text even where it is all digits. */
    public static boolean isSymbol(String column) {
        return rank(Role.SYMBOL, leaf(column), 0) == 0;
    }

    public static boolean isDate(String column) {
        return VendorNames.place("date", withoutRemark(column)) >= 0 || VendorNames.hasColumn("date", column);
    }

    /** Whether a name says that its times are in UTC, as {@code Gmt time} and {@code Time (UTC)} do. */
    public static boolean saysUtc(String column) {
        String name = plain(column);
        return name.contains("utc") || name.contains("gmt");
    }

    /**
     * Whether a name ends in a remark in brackets, as {@code Volume (lots)} does. The remark is ignored, so the user is told.
     */
    public static boolean hasRemark(String column) {
        return !withoutRemark(column).equals(plain(column));
    }

    /** A name without its letter case and decoration. */
    public static String plain(String column) {
        return DECORATION.matcher(column.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** The same, and without a remark in brackets at its end. */
    static String withoutRemark(String column) {
        int opening =
                Math.max(Math.max(column.lastIndexOf('('), column.lastIndexOf('\uFF08')), column.lastIndexOf('['));
        return plain(opening > 0 ? column.substring(0, opening) : column);
    }
}
