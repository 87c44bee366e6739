package io.millrace.cli.command;

import io.millrace.cli.option.JobOptions;
import io.millrace.cli.option.LeadingComments;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Flags;
import io.millrace.cli.render.PlanText;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.jobs.Job;
import io.millrace.jobs.JobSpec;
import io.millrace.jobs.ReplaySpec;
import io.millrace.jobs.StoredRun;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The commands that run a job. Each turns its arguments into the job's specification, and leaves the rest to {@link JobConsole}. */
record JobCommands(Shell shell) {
    static final String INPUT =
            "A Parquet, CSV or JSON file (plain, .gz, .zst or .zip), a folder or a quoted pattern, - for stdin, tcp://PORT to listen on, kafka://HOST:PORT/TOPIC, chronicle://PATH, or the --dir of an earlier run.";

    Command bars() {
        return windowed(new Command("bars", """
                Open, high, low, close, volume and VWAP for each symbol and window.
                millrace bars examples/trades.csv --every 1m --out bars.csv
                millrace bars examples/trades.csv --every 1s --fill
                millrace bars examples/trades.csv --every 5m --slide 1m
                millrace bars examples/trades.csv --every 1d --zone America/New_York --offset -7h
                millrace bars examples/trades.csv --every session --calendar examples/calendars/new-york.yaml
                millrace bars examples/trades.csv --gap 30s
                millrace bars examples/trades.csv --every-volume 10000
                millrace bars feed.csv --follow --every 1m --idle 5s --allowed-lateness 1m
                millrace bars feed.csv --follow --every 1m --clock ingest --early 1s
                """));
    }

    Command top() {
        return windowed(new Command("top", """
                The busiest symbols of each window.
                millrace top examples/trades.csv --every 1m -n 3 --by turnover
                millrace top examples/trades.csv --every 5m --slide 1m
                millrace top feed.csv --follow --every 1m --idle 5s --early 1s
                """).options(Option.table("""
                -n N                         How many symbols (default: 5).
                --by volume|turnover|trades  What to rank by (default: volume).
                """)));
    }

    private Command windowed(Command command) {
        return withJobOptions(command.parameter("INPUT", "1..*", INPUT)
                        .options(JobOptions.WINDOWS)
                        .options(JobOptions.CALENDAR)
                        .options(JobOptions.REVISIONS))
                .doing(given ->
                        start(JobSpec.ofPreset(command.spec().name(), given.parameters(), ofJob(given)), given));
    }

    Command asOf() {
        Command command = new Command("asof", """
                Each trade with the quote in force, or with those before or after it.
                millrace asof trades.csv quotes.csv --out joined.csv
                millrace asof trades.csv quotes.csv --before --tolerance 1s
                millrace asof trades.csv quotes.csv --offset 1s,5s,30s
                millrace asof trades.csv.gz quotes.csv.gz --out-of-order 0s --dir run/today
                """)
                .parameter("TRADES", "1", INPUT)
                .parameter("QUOTES", "1", "The same, with a bid and an ask.")
                .options(Option.table("""
                --before              Take only quotes that are strictly earlier than the trade.
                --after               Take the first quote at or after the trade.
                --nearest             Take the quote that is closest in time.
                --latest              Take the last quote to have arrived, so that no trade waits for a quiet feed.
                --offset DURATIONS    Seek the quote this long after the trade, as in 5s or -1s. Several, as in 1s,5s,30s, each give their own columns.
                --tolerance DURATION  Take no quote that is further than this from the time sought, as in 1s.
                """))
                .options(JobOptions.QUOTES);
        return withJobOptions(command)
                .doing(given -> start(JobSpec.ofPreset("asof", given.parameters(), ofJob(given)), given));
    }

    Command sql() {
        Command command = new Command("sql", """
                One SQL query over named inputs, whose columns and types are inferred.
                millrace sql "SELECT * FROM trades WHERE size >= 10000" trades=examples/trades.csv
                millrace sql "SELECT symbol, price * size AS turnover FROM t" t=feed.csv --follow
                """)
                .parameter("QUERY", "1", "A SELECT.")
                .parameter(
                        "NAME=INPUT",
                        "1..*",
                        "A table, and its file, folder, pattern, - for stdin, address or --dir of an earlier run. Repeat a name for several inputs.")
                .options(JobOptions.CALENDAR)
                .options(JobOptions.REVISIONS)
                .options(
                        new Option(
                                "state_ttl",
                                "DURATION",
                                "Let a key's state expire after this long, where it would be kept for ever."),
                        JobOptions.QUOTIENTS,
                        new Option(
                                "param",
                                "NAME=VALUE",
                                "A value that the query reads as :NAME, and that 'millrace set' can change. NAME:TYPE=VALUE gives its type. Repeat it for several."));
        command.spec().preprocessor(new LeadingComments());
        return withJobOptions(command)
                .doing(given -> start(
                        JobSpec.ofSql(
                                given.word(0), inputsByTable(given.parameters().get(1)), ofJob(given)),
                        given));
    }

    private static Map<String, List<String>> inputsByTable(List<String> tables) {
        Map<String, List<String>> inputs = new LinkedHashMap<>();
        for (String table : tables) {
            String[] halves = table.split("=", 2);
            if (halves.length < 2 || halves[1].isEmpty() || !JobSpec.isName(halves[0])) {
                throw new SettingException(
                        "'{}' is not NAME=INPUT. Put the query in quotes, and give each input a name of letters, digits and _, as in trades=trades.csv.",
                        table);
            }
            inputs.computeIfAbsent(halves[0], name -> new ArrayList<>()).add(halves[1]);
        }
        return inputs;
    }

    private static Command withJobOptions(Command command) {
        return command.options(JobOptions.EXPLAIN)
                .options(JobOptions.RANGE)
                .options(JobOptions.FOLLOW)
                .options(JobOptions.SOURCE)
                .options(JobOptions.CORRECTIONS)
                .options(JobOptions.READING)
                .options(JobOptions.OUTPUT)
                .options(JobOptions.STORAGE)
                .options(JobOptions.EXECUTION);
    }

    Command run() {
        return new Command("run", """
                Run a job file: sources and settings in YAML, with queries in SQL. An option given here wins over its key.
                millrace run examples/jobs/top-five.yaml
                millrace run examples/jobs/top-five.yaml --explain
                millrace run examples/jobs/top-five.yaml --dir run/today --workers 2
                """)
                .parameter("JOB.yaml", "1", "The job file. Its paths are relative to it.")
                .options(JobOptions.EXPLAIN, JobOptions.QUOTIENTS, JobOptions.CALENDAR)
                .options(new Option(
                        "param",
                        "NAME=VALUE",
                        "Another default for one of the file's parameters. Repeat it for several."))
                .options(JobOptions.RANGE)
                .options(JobOptions.FOLLOW)
                .options(JobOptions.STORAGE)
                .options(JobOptions.EXECUTION)
                .doing(given -> {
                    shell.messages().useNames(Flags.KEYS);
                    return start(JobSpec.load(given.path(0), ofJob(given)), given);
                });
    }

    /** The options that are the job's settings, and not the command's. */
    private static SettingTexts ofJob(Command.Arguments given) {
        return given.options().with(JobOptions.EXPLAIN.setting(), List.of());
    }

    private int start(JobSpec spec, Command.Arguments given) throws IOException {
        JobConsole console = new JobConsole(shell);
        Storage storage = spec.storage();
        if (given.options().isOn(JobOptions.EXPLAIN.setting())) {
            shell.print(
                    storage != null && storage.upgrade()
                            ? PlanText.of(
                                    Job.explainUpgrade(spec, console),
                                    shell.messages().names())
                            : PlanText.of(
                                    Job.explain(spec, console), spec.outputs().keySet()));
            return Exit.OK;
        }
        return console.follow(Job.start(spec, console), storage == null ? null : storage.dir());
    }

    Command replay() {
        return new Command("replay", """
                Run the job stored in DIR again, over its journal. DIR is left as it is.
                millrace bars examples/trades.csv --every 1m --dir run/today --out bars.csv
                millrace replay run/today --workers 2 | cmp - bars.csv
                millrace replay run/live --follow
                """)
                .parameter("DIR", "1", "The --dir of an earlier run.")
                .options(Option.table("""
                --from TIME     Only what followed from rows journaled at or after this, as in 2025-01-06T09:30:00Z.
                --to TIME       Stop before the rows journaled at this time.
                --speed FACTOR  Keep the pace at which rows arrived, times this, as in 10x (default: as fast as possible).
                --follow        Go on as the journal grows, until its job finishes or you stop this.
                --query NAME    Whose results to write, if a job file has several outputs.
                --source NAME   Whose rows go to --late and --rejects, if a job file has several sources.
                --param NAME=VALUE  Hold a parameter at this value throughout, in place of those that were journaled.
                """))
                .options(JobOptions.RANGE)
                .options(JobOptions.OUTPUT)
                .options(JobOptions.EXECUTION)
                .doing(given -> {
                    if (given.options().isOn(ReadOption.FOLLOW)) {
                        StoredRun.await(
                                given.path(0),
                                () -> shell.messages().say("Waiting for a run to begin in " + given.path(0) + "."));
                    }
                    JobConsole console = new JobConsole(shell);
                    return console.follow(
                            Job.replay(ReplaySpec.of(given.path(0), given.options()), console), given.path(0));
                });
    }
}
