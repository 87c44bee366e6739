package io.millrace.sql.internal.parse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The arguments of one call of a table function, which are given in order or by name. The table is the argument {@code DATA}. */
final class TableArguments {
    private final SqlCall call;
    private final TableSignature signature;
    private final Map<String, SqlNode> arguments = new HashMap<>();

    TableArguments(SqlCall call, TableSignature signature) {
        this.call = call;
        this.signature = signature;
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode operand = call.operand(i);
            String name = signature.parameterAt(i);
            if (operand instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                name = named.operand(1).toString().toUpperCase(Locale.ROOT);
                operand = named.operand(0);
            }
            if (!signature.hasParameter(name) || arguments.put(name, operand) != null) {
                throw signature.misused(operand);
            }
        }
    }

    boolean has(String name) {
        return arguments.containsKey(name);
    }

    SqlNode get(String name) {
        SqlNode argument = arguments.get(name);
        if (argument == null) {
            throw signature.misused(call);
        }
        return argument;
    }

    /** The query that gives the rows, without its PARTITION BY. */
    SqlNode table() {
        SqlNode table = partitioned().<SqlNode>map(parts -> parts.operand(0)).orElse(get("DATA"));
        if (!table.isA(SqlKind.QUERY)) {
            throw signature.misused(table);
        }
        return table;
    }

    /** The columns of the table's PARTITION BY, if it has one. */
    List<SqlIdentifier> partition() {
        return partitioned().map(parts -> names(parts.<SqlNodeList>operand(1))).orElse(List.of());
    }

    private Optional<SqlCall> partitioned() {
        if (!(get("DATA") instanceof SqlCall parts) || parts.getKind() != SqlKind.SET_SEMANTICS_TABLE) {
            return Optional.empty();
        }
        if (!parts.<SqlNodeList>operand(2).isEmpty()) {
            throw signature.misused(parts);
        }
        return Optional.of(parts);
    }

    /** The columns of an argument such as {@code DESCRIPTOR(price, size)}, which must have so many. */
    List<SqlIdentifier> columns(String name, int count) {
        if (get(name) instanceof SqlCall descriptor
                && descriptor.getOperator().getName().equalsIgnoreCase("DESCRIPTOR")
                && descriptor.operandCount() == count) {
            return names(descriptor.getOperandList());
        }
        throw signature.misused(get(name));
    }

    SqlIdentifier column(String name) {
        return columns(name, 1).get(0);
    }

    Optional<SqlIdentifier> optionalColumn(String name) {
        return has(name) ? Optional.of(column(name)) : Optional.empty();
    }

    private List<SqlIdentifier> names(List<SqlNode> nodes) {
        List<SqlIdentifier> names = new ArrayList<>();
        for (SqlNode node : nodes) {
            if (!(node instanceof SqlIdentifier name) || !name.isSimple()) {
                throw signature.misused(node);
            }
            names.add(name);
        }
        return names;
    }

    BigDecimal number(String name) {
        if (get(name) instanceof SqlNumericLiteral literal) {
            return literal.getValueAs(BigDecimal.class);
        }
        throw signature.misused(get(name));
    }

    /** A whole number above 0. */
    int count(String name) {
        BigDecimal number = number(name);
        if (number.signum() <= 0 || number.compareTo(BigDecimal.valueOf(number.intValue())) != 0) {
            throw SqlText.refuse(get(name), name + " must be a whole number from 1 to " + Integer.MAX_VALUE + ".");
        }
        return number.intValue();
    }

    /** Whether an optional argument is TRUE. */
    boolean flag(String name) {
        if (!has(name)) {
            return false;
        }
        if (get(name) instanceof SqlLiteral literal && literal.getValue() instanceof Boolean value) {
            return value;
        }
        throw SqlText.refuse(get(name), name + " is TRUE or FALSE.");
    }

    /** Which of some words in lower case an optional argument is, in any case. The default is the first. */
    String choice(String name, String... words) {
        if (!has(name)) {
            return words[0];
        }
        String given = get(name) instanceof SqlCharStringLiteral text ? text.getValueAs(String.class) : "";
        return Stream.of(words)
                .filter(given::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> SqlText.refuse(get(name), name + " is '" + String.join("' or '", words) + "'."));
    }

    ConstantInterval interval(String name) {
        return ConstantInterval.of(get(name)).orElseThrow(() -> signature.misused(get(name)));
    }
}
