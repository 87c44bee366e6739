package io.millrace.sql.internal.plan;

import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.Translation;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;

/** Scans, projections and filters: the steps that keep nothing. */
public final class RowSteps implements Translation {
    @Override
    public Optional<Relation> translate(RelNode node, Planning planning) {
        if (node instanceof TableScan scan) {
            return Optional.of(planning.table(scan.getTable().getQualifiedName().get(0)));
        }
        if (node instanceof Project project && !project.containsOver()) {
            return Optional.of(planning.select(
                    planning.of(project.getInput()),
                    project.getProjects(),
                    project.getRowType().getFieldNames()));
        }
        if (node instanceof Filter filter) {
            return Optional.of(planning.filter(planning.of(filter.getInput()), filter.getCondition()));
        }
        return Optional.empty();
    }
}
