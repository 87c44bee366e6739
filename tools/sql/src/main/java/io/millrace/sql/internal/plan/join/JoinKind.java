package io.millrace.sql.internal.plan.join;

import org.apache.calcite.rel.core.Join;

/** Which rows a join gives. */
enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Each left row that has a partner. */
    SEMI,
    /** Each left row, and whether it has a partner. */
    EXISTS;

    static JoinKind of(Join join) {
        return switch (join.getJoinType()) {
            case INNER, ASOF -> INNER;
            case LEFT, LEFT_ASOF -> LEFT;
            case RIGHT -> RIGHT;
            case FULL -> FULL;
            case SEMI -> join instanceof ExistsJoin ? EXISTS : SEMI;
            default -> throw new IllegalArgumentException("This kind of join is not supported. Use NOT EXISTS.");
        };
    }

    boolean givesPairs() {
        return this != SEMI && this != EXISTS;
    }

    boolean keepsLeftAlone() {
        return this == LEFT || this == FULL || this == EXISTS;
    }

    boolean keepsRightAlone() {
        return this == RIGHT || this == FULL;
    }
}
