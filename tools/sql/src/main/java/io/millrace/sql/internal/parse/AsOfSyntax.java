package io.millrace.sql.internal.parse;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlTypeFamily;

/** Lets an ASOF JOIN have conditions that Calcite would refuse, and writes a join with FOR SYSTEM_TIME as one. */
public final class AsOfSyntax {
    /** The match condition {@code NEAREST(a.ts, b.ts)}. */
    public static final SqlOperator NEAREST =
            matcher("NEAREST", OperandTypes.family(SqlTypeFamily.DATETIME, SqlTypeFamily.DATETIME));

    /** The match condition that stands for {@code FOR SYSTEM_TIME AS OF PROCTIME()}. */
    public static final SqlOperator LATEST = matcher("$LATEST", OperandTypes.NILADIC);

    /** The match condition that stands for {@code FOR SYSTEM_TIME AS OF} any other time, which is its operand. */
    public static final SqlOperator SYSTEM_TIME = matcher("$SYSTEM_TIME", OperandTypes.family(SqlTypeFamily.DATETIME));

    // Places among the operands of an SqlAsofJoin.
    private static final int TYPE = 2;
    private static final int MATCH = 6;

    private AsOfSyntax() {}

    private static SqlOperator matcher(String name, SqlOperandTypeChecker operands) {
        return new SqlInternalOperator(name, SqlKind.OTHER, 2, true, ReturnTypes.BOOLEAN, null, operands);
    }

    /** Refuses each FOR SYSTEM_TIME that is not on the right of a join. */
    static void refuseOtherSnapshots(List<SqlCall> calls) {
        List<SqlSnapshot> joined = calls.stream()
                .filter(SqlJoin.class::isInstance)
                .flatMap(join -> snapshotOf((SqlJoin) join).stream())
                .toList();
        for (SqlCall call : calls) {
            if (call instanceof SqlSnapshot && !joined.contains(call)) {
                throw SqlText.refuse(
                        call,
                        "FOR SYSTEM_TIME goes on the right of a join with ON, as in trades t [LEFT] JOIN quotes FOR SYSTEM_TIME AS OF t.ts AS q ON t.symbol = q.symbol.");
            }
        }
    }

    private static Optional<SqlSnapshot> snapshotOf(SqlJoin join) {
        boolean suits = (join.getJoinType() == JoinType.INNER || join.getJoinType() == JoinType.LEFT)
                && join.getConditionType() == JoinConditionType.ON;
        return suits && SqlUtil.stripAs(join.getRight()) instanceof SqlSnapshot snapshot
                ? Optional.of(snapshot)
                : Optional.empty();
    }

    /** The join, with our own match condition if it has one. */
    static SqlJoin bind(SqlJoin join) {
        if (join instanceof SqlAsofJoin asOf
                && asOf.getMatchCondition() instanceof SqlCall match
                && match.getOperator().getName().equalsIgnoreCase(NEAREST.getName())) {
            join.setOperand(MATCH, NEAREST.createCall(match.getParserPosition(), match.getOperandList()));
        }
        if (join.getConditionType() == JoinConditionType.USING
                && (join.getJoinType() == JoinType.ASOF || join.getJoinType() == JoinType.LEFT_ASOF)) {
            return new SqlAsofJoin(
                    join.getParserPosition(),
                    join.getLeft(),
                    join.isNaturalNode(),
                    join.getJoinTypeNode(),
                    join.getRight(),
                    join.getConditionTypeNode(),
                    join.getCondition(),
                    new SqlIdentifier(Respelling.ON_MARK, join.getParserPosition()));
        }
        return snapshotOf(join).map(snapshot -> toAsOf(join, snapshot)).orElse(join);
    }

    private static SqlJoin toAsOf(SqlJoin join, SqlSnapshot snapshot) {
        SqlNode right = snapshot.getTableRef();
        if (join.getRight() instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
            alias.setOperand(0, right);
            right = alias;
        }
        JoinType type = join.getJoinType() == JoinType.LEFT ? JoinType.LEFT_ASOF : JoinType.ASOF;
        return new SqlAsofJoin(
                join.getParserPosition(),
                join.getLeft(),
                join.isNaturalNode(),
                type.symbol(join.getJoinTypeNode().getParserPosition()),
                right,
                join.getConditionTypeNode(),
                join.getCondition(),
                matchAt(snapshot.getPeriod(), snapshot.getParserPosition()));
    }

    private static SqlNode matchAt(SqlNode time, SqlParserPos place) {
        boolean isNow = time instanceof SqlCall call
                && call.operandCount() == 0
                && call.getOperator().getName().equalsIgnoreCase("PROCTIME");
        return isNow ? LATEST.createCall(place) : SYSTEM_TIME.createCall(place, time);
    }

    /** Has the join validated as a plain one, and then gives it what a function makes of its match condition. */
    static void validate(SqlAsofJoin join, Runnable asPlainJoin, UnaryOperator<SqlNode> validMatch) {
        SqlLiteral type = join.getJoinTypeNode();
        join.setOperand(TYPE, JoinType.LEFT.symbol(type.getParserPosition()));
        asPlainJoin.run();
        join.setOperand(TYPE, type);
        join.setOperand(MATCH, validMatch.apply(join.getMatchCondition()));
    }
}
