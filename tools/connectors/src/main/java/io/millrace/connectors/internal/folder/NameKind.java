package io.millrace.connectors.internal.folder;

import java.util.regex.Pattern;

/** What the name of a file or a folder says of its contents. */
enum NameKind {
    DATA,
    /** Hidden, but named like data, as {@code .SPX.csv} is. Programs also write under such a name before they rename. */
    HIDDEN_DATA,
    HIDDEN,
    /** What a writer leaves beside its data, or has not finished. */
    MARKER,
    /** A README, a checksum, a script or the like. */
    DOCUMENT;

    private static final Pattern DATA_ENDING =
            Pattern.compile("(?is).*\\.(csv|tsv|psv|dat|jsonl?|ndjson|parquet|gz|zst|zip)");
    private static final Pattern MARKERS = Pattern.compile(
            "(?is)_[^=]*|~\\$.*|#.*#|thumbs\\.db|desktop\\.ini|.*(~|\\$folder\\$|\\.(crc|te?mp|part|partial|filepart|(cr)?download|inprogress|_copying_|swp|lock|pid))");
    private static final Pattern DOCUMENTS = Pattern.compile(
            "(?is)(readme|licen[cs]e|notice|copying|changelog|makefile|manifest|(md5|sha\\d*)sums?)([._-].*)?"
                    + "|.*\\.(md|rst|pdf|html?|docx?|md5|sha\\d*|checksum|sig|asc|png|jpe?g|svg|py|ipynb|sh|sql|ya?ml|toml|ini|properties|bak)");

    static NameKind of(String name) {
        boolean endsAsData = DATA_ENDING.matcher(name).matches();
        if (name.startsWith(".")) {
            return endsAsData && !name.startsWith("._") ? HIDDEN_DATA : HIDDEN;
        } else if (endsAsData) {
            return DATA;
        }
        return MARKERS.matcher(name).matches()
                ? MARKER
                : DOCUMENTS.matcher(name).matches() ? DOCUMENT : DATA;
    }

    boolean isHidden() {
        return this == HIDDEN || this == HIDDEN_DATA;
    }

    /** Whether the user is told that it has been passed over. */
    boolean isWorthANote() {
        return this == HIDDEN_DATA || this == DOCUMENT;
    }
}
