package io.millrace.sql.internal.relation;

import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Adds the operators for one kind of step. */
public interface Translation {
    /** The step's rows, or nothing if it is not of this kind. */
    Optional<Relation> translate(RelNode node, Planning planning);
}
