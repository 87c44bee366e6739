package io.millrace.sql.generated;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An expression or a column, as SQL. */
record Term(String sql, SqlType type) {
    /** Each has the letter that stands for it in a template. */
    enum SqlType {
        INTEGER('i'),
        DECIMAL('d'),
        TEXT('s'),
        BOOLEAN('b'),
        TIMESTAMP('t'),
        /** A small multiple of a power of two, so that its sums are the same in any order. */
        DOUBLE('f'),
        /** A double whose last digits may differ between engines. It is only selected, and only by the outermost query. */
        ROUNDED('r');

        static final List<SqlType> EXACT = List.of(INTEGER, DECIMAL, TEXT, BOOLEAN, TIMESTAMP, DOUBLE);

        private final char letter;

        SqlType(char letter) {
            this.letter = letter;
        }

        static SqlType of(char letter) {
            return Stream.of(values())
                    .filter(type -> type.letter == letter)
                    .findFirst()
                    .orElseThrow();
        }
    }

    static String list(List<Term> terms) {
        return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
    }
}
