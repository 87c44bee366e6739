package io.millrace.monitoring;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.millrace.Engine;
import io.millrace.Explanation;
import io.millrace.StateRow;
import io.millrace.monitoring.internal.Cells;
import io.millrace.monitoring.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * {@code /state}: what an operator keeps for a key. A question travels the engine's ring, where it can be held up for as
 * long as an output is, so questions are put on a thread of their own and only a few may wait for it.
 */
final class StateRoute implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 3;
    private static final String USAGE = "Ask as in /state?operator=NAME&key=VALUE, with a key for each of its columns.";

    /** The kinds of step that can be asked. A key of no columns, as of a total over all rows, is a key too. */
    private static final Set<String> KEYED_KINDS =
            Set.of("window", "join", "rolling", "deduplicate", "pattern", "process");

    private final JobMonitor job;
    private final Asker asker = new Asker(System::nanoTime, LockSupport::parkNanos);

    StateRoute(JobMonitor job) {
        this.job = job;
    }

    Response answer(Map<String, List<String>> parameters) {
        Optional<Engine> engine = job.engine();
        JobSnapshot snapshot = job.snapshot();
        if (engine.isEmpty() || snapshot.state() != JobState.RUNNING) {
            return Response.error(
                    HTTP_UNAVAILABLE,
                    snapshot.state() == JobState.RUNNING
                            ? "A replay takes no questions about its state."
                            : "State can be shown only while the job is running, and it is " + snapshot.state() + ".");
        }
        List<String> named = parameters.getOrDefault("operator", List.of());
        if (!Set.of("operator", "key").containsAll(parameters.keySet()) || named.size() > 1) {
            return Response.error(HTTP_BAD_REQUEST, USAGE);
        }
        List<Explanation.Step> keyed = snapshot.plan().stream()
                .filter(step -> KEYED_KINDS.contains(step.kind()))
                .toList();
        List<Explanation.Step> meant = keyed.stream()
                .filter(step -> named.isEmpty() || named.contains(step.name()))
                .toList();
        List<String> key = parameters.getOrDefault("key", List.of());
        if (meant.size() == 1 && meant.get(0).key().size() == key.size()) {
            return ask(engine.get(), meant.get(0).name(), key);
        }
        String known = keyed.isEmpty()
                ? "This job keeps no state by key."
                : keyed.stream()
                        .map(step -> step.name() + " (" + String.join(", ", step.key()) + ")")
                        .collect(Collectors.joining(", ", "The keyed operators are ", ". " + USAGE));
        if (!meant.isEmpty()) {
            return Response.error(HTTP_BAD_REQUEST, known);
        }
        return Response.error(
                HTTP_NOT_FOUND,
                named.isEmpty() ? known : "There is no keyed operator '" + named.get(0) + "'. " + known);
    }

    private Response ask(Engine engine, String operator, List<String> key) {
        FutureTask<List<StateRow>> question = new FutureTask<>(() -> engine.query(operator, key.toArray()));
        try {
            asker.submit(question);
            List<Json> state = question.get(PATIENCE_SECONDS, TimeUnit.SECONDS).stream()
                    .map(this::json)
                    .toList();
            return Response.json(
                    HTTP_OK,
                    new Json().with("operator", operator).with("key", key).with("state", state));
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            boolean isMistake = cause instanceof IllegalArgumentException || cause instanceof ArithmeticException;
            return Response.error(isMistake ? HTTP_BAD_REQUEST : HTTP_UNAVAILABLE, cause.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Response.error(HTTP_UNAVAILABLE, "The job is ending.");
        } catch (TimeoutException | RejectedExecutionException e) {
            asker.withdraw(question);
            return Response.error(
                    HTTP_UNAVAILABLE, "The job is too far behind, or asked too often, to answer now. Ask again later.");
        }
    }

    private Json json(StateRow row) {
        Json values = new Json();
        row.values().forEach((column, value) -> values.with(column, Cells.spell(value, job.zone)));
        return new Json().with("part", row.part()).with("values", values);
    }

    @Override
    public void close() {
        asker.close();
    }
}
