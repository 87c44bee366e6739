package io.millrace.sql.internal.relation;

import io.millrace.sql.internal.parse.SqlText;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Finds where a plan's join was written, which Calcite does not record. */
final class JoinPositions {
    private JoinPositions() {}

    /** Joins lie in the plan as they do in the text, unless WITH moves them: then this is the first one's place. */
    static SqlParserPos of(Join join, RelNode root, SqlText text) {
        List<RelNode> planned = leftToRight(root);
        List<SqlParserPos> written = text.joinPlaces();
        boolean moved = text.placeOf(SqlKind.WITH).getLineNum() > 0;
        return moved || planned.size() != written.size() || !planned.contains(join)
                ? text.placeOf(SqlKind.JOIN)
                : written.get(planned.indexOf(join));
    }

    private static List<RelNode> leftToRight(RelNode node) {
        List<RelNode> joins = new ArrayList<>();
        if (node instanceof Join join) {
            joins.addAll(leftToRight(join.getLeft()));
            joins.add(join);
            joins.addAll(leftToRight(join.getRight()));
        } else {
            node.getInputs().forEach(input -> joins.addAll(leftToRight(input)));
        }
        return joins;
    }
}
