package io.millrace.sql.internal.plan.join;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;

/** A semi-join that gives every left row, with one more field that says whether it has a partner. */
final class ExistsJoin extends Join {
    ExistsJoin(RelNode left, RelNode right, RexNode condition) {
        super(left.getCluster(), left.getTraitSet(), List.of(), left, right, condition, Set.of(), JoinRelType.SEMI);
    }

    @Override
    protected RelDataType deriveRowType() {
        return getCluster()
                .getTypeFactory()
                .builder()
                .addAll(left.getRowType().getFieldList())
                .add("exists", SqlTypeName.BOOLEAN)
                .uniquify()
                .build();
    }

    @Override
    public Join copy(RelTraitSet traits, RexNode on, RelNode lefts, RelNode rights, JoinRelType type, boolean isDone) {
        return new ExistsJoin(lefts, rights, on);
    }
}
