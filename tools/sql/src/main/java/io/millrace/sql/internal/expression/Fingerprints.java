package io.millrace.sql.internal.expression;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Says what expressions compute, so that an upgrade can tell which steps have changed. Columns go by name, so a fingerprint stays
 * the same when a query is respelled, or its input gains a column or widens one.
 *
 * @param inputs the column that each input reference stands for
 */
public record Fingerprints(List<Column> inputs, ZoneId zone, QuerySettings settings) {
    /** That of some conditions or values, in their order. */
    public String of(List<RexNode> expressions) {
        StringBuilder text = new StringBuilder();
        expressions.forEach(expression -> spell(expression, text));
        return digest(text);
    }

    /** That of the values of a schema's columns. A column that is merely passed on does not count. */
    public String of(List<RexNode> values, Schema result) {
        StringBuilder text = new StringBuilder();
        for (Column column : result.columns()) {
            RexNode value = values.get(column.index());
            if (!(value instanceof RexInputRef field
                    && inputs.get(field.getIndex()).name().equals(column.name()))) {
                word(column.name(), text);
                spell(value, text);
            }
        }
        return digest(text);
    }

    /** A short stand-in for a text of any length. */
    public static String digest(CharSequence text) {
        return UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private void spell(RexNode node, StringBuilder text) {
        if (node instanceof RexInputRef field) {
            word(inputs.get(field.getIndex()).name(), text.append('$'));
            return;
        }
        if (node instanceof RexCall call) {
            word(call.getOperator().getName().toUpperCase(Locale.ROOT), text.append('('));
            for (RexNode operand : call.getOperands()) {
                spell(operand, text);
            }
            word(meaningOf(call), text.append(')'));
        } else {
            word(
                    node instanceof RexLiteral literal
                            ? literal.getTypeName() + " " + literal.getValueAs(Comparable.class)
                            : node.toString(),
                    text);
        }
        if (SqlTypeUtil.isDatetime(node.getType())
                || (node instanceof RexCall call
                        && call.getOperands().stream()
                                .anyMatch(operand -> SqlTypeUtil.isDatetime(operand.getType())))) {
            word(zone.normalized().getId(), text);
        }
    }

    /** What a call's value depends on, beside its operator and operands. */
    private String meaningOf(RexCall call) {
        if (call.getOperator().getName().endsWith("CAST")) {
            return call.getType().toString();
        }
        // Integers are divided in another way than the decimals that they may be widened to.
        return call.isA(SqlKind.DIVIDE)
                ? call.getType().getSqlTypeName() + " "
                        + settings.quotientDecimals().orElse(-1)
                : "";
    }

    /** With its length, so that no name or literal can pass for several. */
    private static void word(String word, StringBuilder text) {
        text.append(word.length()).append(':').append(word);
    }
}
