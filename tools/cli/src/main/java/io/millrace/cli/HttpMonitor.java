package io.millrace.cli;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.monitoring.HttpAddress;
import io.millrace.monitoring.JobMonitor;
import io.millrace.monitoring.JobMonitor.View;
import io.millrace.monitoring.StatusServer;
import io.millrace.row.Row;
import java.io.File;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows a job through the server of {@code --http}. */
record HttpMonitor(JobMonitor job, StatusServer server) implements Monitor {
    /** Listens, and says where. */
    static Monitor start(HttpAddress address, String title, ZoneId zone, Messages messages) {
        SettingNames flags =
                (setting, value) -> "--" + setting.key().replace('_', '-') + (value == null ? "" : " " + value);
        JobMonitor job = new JobMonitor(title, zone, flags);
        StatusServer server;
        try {
            server = StatusServer.start(job, address);
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(e);
        } catch (MillraceException e) {
            throw CommandException.failure(e.message().spell(flags), Objects.requireNonNull(e.getCause()));
        }
        messages.say("The status page is at " + server.address().url());
        server.address()
                .warning()
                .ifPresent(warning -> messages.warn(warning.message().spell(flags)));
        return new HttpMonitor(job, server);
    }

    /** A job much as its command line gave it, with no more of an input than its name. */
    static String titleOf(Job job) {
        List<String> words = new ArrayList<>(List.of(job.query().command()));
        job.sources().values().stream()
                .flatMap(intake -> intake.inputs().stream())
                .map(input ->
                        input.contains("://") ? input : input.substring(input.lastIndexOf(File.separatorChar) + 1))
                .forEach(words::add);
        if (job.query() instanceof WindowedQuery) {
            job.query().settings().forEach((option, value) -> words.add(option + " " + value));
        }
        return String.join(" ", words);
    }

    @Override
    public Sink<Row> watch(String name, @Nullable Summary summary, Query.Result result, Sink<Row> sink) {
        View view = summary == null ? View.TABLE : summary instanceof Summary.Bars ? View.CANDLES : View.RANKING;
        return job.watch(name, sink, result.rows().schema(), view, result.showsKind());
    }

    @Override
    public void starting(Pipeline pipeline, EngineBuilder builder) {
        job.starting(pipeline, builder);
    }

    @Override
    public void startingOver() {
        job.waitingFor(Message.text("a scan of the input"));
    }

    @Override
    public void running(Engine engine) {
        job.running(engine);
    }

    @Override
    public void replaying(Pipeline pipeline, EngineBuilder builder) {
        job.replaying(pipeline, builder);
    }

    @Override
    public void stopping() {
        job.stopping();
    }

    @Override
    public void close() {
        server.close();
    }
}
