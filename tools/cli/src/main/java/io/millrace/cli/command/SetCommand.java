package io.millrace.cli.command;

import io.millrace.ParameterValue;
import io.millrace.RunParameters;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import io.millrace.jobs.StoredRun;
import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Changes the parameters of a running job, or lists them. */
record SetCommand(Shell shell) {
    Command command() {
        return new Command("set", """
                Change parameters of the job that is running in DIR, or list them.
                millrace set run/desk min_size=500 venue=XNAS
                millrace set run/desk
                """)
                .parameter("DIR", "1", "The --dir of a job that has parameters.")
                .parameter(
                        "NAME=VALUE",
                        "0..*",
                        "A parameter and its new value. Several change at the same row. Without any, the values are listed.")
                .doing(this::run);
    }

    private int run(Command.Arguments given) throws IOException {
        Map<String, String> values =
                ParameterSpec.assignments(given.parameters().get(1));
        Path dir = StoredRun.open(given.path(0)).path();
        if (values.isEmpty()) {
            list(dir);
            return Exit.OK;
        }
        shell.signals().failIfCutShort();
        try {
            long entry = RunParameters.set(dir, values);
            print("Set " + String.join(", ", given.parameters().get(1)) + " at journal entry " + entry + ".");
            return Exit.OK;
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    private void list(Path dir) throws IOException {
        List<ParameterValue> parameters = RunParameters.list(dir);
        if (parameters.isEmpty()) {
            print("The job in " + dir + " has no parameters.");
        }
        for (ParameterValue each : parameters) {
            print(each.name() + "=" + each.value() + "  (" + each.type() + ", default " + each.defaultValue() + ")");
        }
    }

    private void print(String line) throws IOException {
        shell.print(Messages.harmless(line) + "\n");
    }
}
