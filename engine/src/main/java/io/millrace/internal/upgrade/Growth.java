package io.millrace.internal.upgrade;

import io.millrace.internal.checkpoint.JobIdentity;
import io.millrace.internal.plan.Identity;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the columns of the sources before a part differ from the stored ones, and so how its identity may differ with the same results. */
enum Growth {
    NONE,
    /** There are more, which are null in old rows. */
    GAINED,
    /** Some are wider, and there may be more. */
    WIDENED;

    static Growth of(Schema now, Schema stored) {
        if (stored.columns().stream()
                .anyMatch(was -> !now.column(was.name()).type().equals(was.type()))) {
            return WIDENED;
        }
        return now.columns().size() > stored.columns().size() ? GAINED : NONE;
    }

    /** Whether an identity, or a value in one, differs from a stored one by no more than this growth. */
    boolean explains(@Nullable Object is, @Nullable Object was) {
        if (this == NONE || is == null || was == null) {
            return Objects.equals(is, was);
        } else if (is instanceof Identity now && was instanceof Identity then) {
            // The places in a slot follow from the types.
            Map<String, Object> values = now.without("places").properties();
            return now.kind().equals(then.kind())
                    && values.keySet()
                            .equals(then.without("places").properties().keySet())
                    && values.keySet().stream()
                            .allMatch(name ->
                                    explains(values.get(name), then.properties().get(name)));
        } else if (is instanceof List<?> now && was instanceof List<?> then) {
            boolean areColumns = !then.isEmpty() && then.stream().allMatch(Growth::isColumn);
            return areColumns
                    ? then.stream().allMatch(column -> now.stream().anyMatch(other -> explains(other, column)))
                    : explainsEach(now, then);
        }
        return this == WIDENED ? JobIdentity.withoutWidth(is).equals(JobIdentity.withoutWidth(was)) : is.equals(was);
    }

    /** As {@link #explains}, for lists that must have as many items as before, in the same order. */
    boolean explainsEach(List<?> is, List<?> was) {
        return is.size() == was.size() && IntStream.range(0, is.size()).allMatch(i -> explains(is.get(i), was.get(i)));
    }

    private static boolean isColumn(Object value) {
        return value instanceof Identity identity && identity.kind().equals("column");
    }
}
