package io.millrace.sql.internal.parse;

import io.millrace.sql.query.SqlException;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/**
 * How a table function is called.
 *
 * @param positional the names of the parameters that may be given in order, with spaces between them
 * @param namedOnly likewise, of those that must be given by name
 * @param usage a call to show to a user who wrote a wrong one
 */
record TableSignature(String positional, String namedOnly, String usage) {
    /** The name of the parameter at a position, or an empty text past the last. */
    String parameterAt(int position) {
        String[] names = positional.split(" ", -1);
        return position < names.length ? names[position] : "";
    }

    boolean hasParameter(String name) {
        return !name.isEmpty()
                && List.of((positional + " " + namedOnly).split(" ", -1)).contains(name);
    }

    SqlException misused(SqlNode near) {
        return SqlText.refuse(near, "Write " + usage + ".");
    }
}
