package io.millrace.cli;

import io.millrace.sql.internal.job.JobFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        preprocessor = LeadingComments.class,
        description = "One SQL query over named inputs, whose columns and types are inferred.",
        footer = {
            "%nExample:",
            "  millrace sql \"SELECT * FROM trades WHERE size >= 10000\" trades=examples/trades.csv",
            "  tail -n +1 -f feed.csv | millrace sql \"SELECT symbol, price * size AS turnover FROM t\" t=-"
        })
final class SqlCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(index = "0", paramLabel = "QUERY", description = "A SELECT.")
    private String sql = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "NAME=INPUT",
            description =
                    "A table, and its file, - for stdin, address or --dir of an earlier run. Repeat a name for several inputs.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--explain", description = "Print each operator with its key, state and thread, and run nothing.")
    private boolean explain;

    @Mixin
    private final StatementOptions statement = new StatementOptions();

    @Mixin
    private final SqlArithmeticOptions quotients = new SqlArithmeticOptions();

    @Mixin
    private final JobOptions options = new JobOptions();

    SqlCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Map<String, List<String>> arguments = argumentsByTable();
        List<Inputs.OfSource> inputs = new ArrayList<>();
        arguments.forEach((table, names) -> inputs.add(new Inputs.OfSource(table, names, options::reading)));
        String name = arguments.keySet().stream().anyMatch(Job.RESULTS::equalsIgnoreCase) ? "the results" : Job.RESULTS;
        Query query = new SqlQuery(
                SqlQuery.ONE,
                List.copyOf(arguments.keySet()),
                List.of(statement.statement(name, sql)),
                List.of(name),
                quotients.arithmetic(options.storage()));
        Timing timing = options.time().timing(statement.allowedLateness, statement.early);
        JobRun run = options.prepare(query, timing, inputs, Map.of(), shell);
        return explain ? run.explain() : run.run();
    }

    private Map<String, List<String>> argumentsByTable() {
        Map<String, List<String>> arguments = new LinkedHashMap<>();
        for (String table : tables) {
            int equals = table.indexOf('=');
            if (equals < 0 || equals == table.length() - 1 || !JobFile.isName(table.substring(0, equals))) {
                throw CommandException.usage(
                        "'" + table + "' is not NAME=INPUT. Put the query in quotes, and give each input a"
                                + " name of letters, digits and _, as in trades=trades.csv.");
            }
            arguments
                    .computeIfAbsent(table.substring(0, equals), name -> new ArrayList<>())
                    .add(table.substring(equals + 1));
        }
        return arguments;
    }
}
