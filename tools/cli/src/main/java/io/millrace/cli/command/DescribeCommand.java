package io.millrace.cli.command;

import io.millrace.cli.option.JobOptions;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.jobs.InputDescription;
import io.millrace.row.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Shows an input's columns, their types and roles, and its first rows. */
record DescribeCommand(Shell shell) {
    private static final int ROWS = 5;
    private static final Option ZONE =
            new Option("zone", "ZONE", "The zone of the times shown, and of those without an offset (default: UTC).");

    Command command() {
        return new Command(
                        "describe",
                        "An input's columns, their types and roles, and its first rows.",
                        "millrace describe examples/trades.csv")
                .parameter("INPUT", "1..*", JobCommands.INPUT)
                .options(ZONE)
                .options(JobOptions.RANGE)
                .options(JobOptions.READING)
                .doing(this::describe);
    }

    private int describe(Command.Arguments given) throws IOException {
        InputDescription input = InputDescription.of(given.parameters().get(0), given.options(), shell.in(), ROWS);
        List<List<String>> lines = new ArrayList<>(List.of(List.of("column", "type", "role")));
        for (Column column : input.schema().columns()) {
            String role = input.roles().entrySet().stream()
                    .filter(entry -> entry.getValue().equals(column.name()))
                    .map(entry -> entry.getKey().columnName())
                    .findFirst()
                    .orElse("");
            lines.add(List.of(
                    Messages.harmless(column.name()).replace('\n', ' '),
                    column.type().toString(),
                    role));
        }
        int names = width(lines, 0);
        int types = width(lines, 1);
        for (List<String> line : lines) {
            shell.print((padded(line.get(0), names) + padded(line.get(1), types) + line.get(2)).stripTrailing() + "\n");
        }
        shell.print("\n" + input.rows());
        input.notes().forEach(note -> shell.messages().show(Diagnostic.of(Diagnostic.Kind.NOTE, "", note)));
        return Exit.OK;
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(width + 2 - text.length());
    }

    private static int width(List<List<String>> lines, int cell) {
        return lines.stream().mapToInt(line -> line.get(cell).length()).max().orElseThrow();
    }
}
