package io.millrace.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Message;
import io.millrace.internal.checkpoint.Lineage;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.plan.Node;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what forbids an upgrade: whatever would lose journaled input, mix two jobs' results in one output, or give partial results. */
final class Refusals {
    private final Upgrade upgrade;
    private final List<Message> found = new ArrayList<>();

    Refusals(Upgrade upgrade) {
        this.upgrade = upgrade;
    }

    List<Message> find() {
        Map<String, Schema> journaled = upgrade.checkpoint().decodeCatalog().schemas();
        upgrade.plan().sourceSchemas().forEach((name, schema) -> checkColumns(name, schema, journaled.get(name)));
        if (!found.isEmpty()) {
            return found;
        }
        if (!upgrade.stored()
                .parts()
                .keySet()
                .containsAll(upgrade.checkpoint().encodedJob().keySet())) {
            refuse(
                    "The checkpoint has state of joins that no job needs any more. Run the job as it was until it has taken another.");
        }
        PartialResults partial = upgrade.partialResults();
        for (Node part : upgrade.rebuilt()) {
            if (part.role() == Node.Role.SINK) {
                checkIsNew(part);
            }
            if (partial.wrongUntil(part) == Nanos.END
                    && part.inputParts().stream()
                            .allMatch(input -> upgrade.keeps(input) || partial.wrongUntil(input) != Nanos.END)) {
                refuse(
                        "The {} cannot be rebuilt: the journal {}, and any of its results may depend on the input that is gone."
                                + " Leave it as it was, or begin a new directory.",
                        part,
                        upgrade.gaps().cause());
            }
        }
        return found;
    }

    private void checkColumns(String source, Schema schema, @Nullable Schema journaled) {
        if (journaled != null && !Widening.holds(schema, journaled)) {
            refuse(
                    "The source '{}' has the columns {} in the journal, and now {}. It may gain columns or widen them,"
                            + " but must keep all that it has, in their order.",
                    source,
                    journaled,
                    schema);
        }
    }

    /** A sink that begins anew would overwrite what an old one wrote there, or add to it. */
    private void checkIsNew(Node sink) {
        String destination = upgrade.plan().fingerprintOf(sink);
        Verdict verdict = requireNonNull(upgrade.verdicts().get(sink));
        boolean isTaken = destination != null
                && upgrade.stored().parts().values().stream()
                        .filter(part -> part.kind().equals(Node.Role.SINK.word()))
                        .flatMap(part -> Lineage.in(part).stream())
                        .anyMatch(lineage -> destination.equals(lineage.fingerprint()));
        if (verdict.fate() == Verdict.Fate.NEW) {
            if (isTaken) {
                refuse("The {} is new, but {} has the results of another. Send it somewhere new.", sink, destination);
            }
            return;
        }
        // If it is unknown where the sink wrote, the caller says by naming it that this is another place.
        boolean isElsewhere = destination != null
                && !isTaken
                && (upgrade.storedLineageOf(sink).map(Lineage::fingerprint).isPresent()
                        || upgrade.plan()
                                .upgrade()
                                .filter(request -> request.names(sink))
                                .isPresent());
        if (!isElsewhere) {
            refuse(
                    "The {} would get other results than it has had, since {}. Give it a new {}, which then gets them from the journal's beginning.",
                    sink,
                    firstCause(sink),
                    destination == null ? "name and output" : "output in place of " + destination);
        }
    }

    /** Why the first changed part on the way to a part has changed. */
    private String firstCause(Node part) {
        return part.inputParts().stream()
                .filter(input -> requireNonNull(upgrade.verdicts().get(input)).hasOtherResults())
                .findFirst()
                .map(this::firstCause)
                .orElseGet(() -> {
                    Verdict verdict = requireNonNull(upgrade.verdicts().get(part));
                    return verdict.fate() == Verdict.Fate.NEW
                            ? "the " + part + " is new"
                            : part.role() == Node.Role.SINK
                                    ? verdict.reason()
                                    : "the " + part + " has changed: " + verdict.reason();
                });
    }

    private void refuse(String template, @Nullable Object... arguments) {
        found.add(Message.of(template, arguments));
    }
}
