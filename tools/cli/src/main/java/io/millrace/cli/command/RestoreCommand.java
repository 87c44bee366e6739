package io.millrace.cli.command;

import io.millrace.Backup;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.jobs.spec.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;

/** The command that makes a run's directory of its backup. */
record RestoreCommand(Shell shell) {
    Command command() {
        return new Command("restore", """
                        Make a run's directory from its backup. Then start the job there, with the command that it had.
                        millrace restore s3://desk/bars run/today
                        millrace restore /mnt/backups/bars run/today
                        """)
                .parameter("URL", "1", "The --backup of a run: s3://BUCKET/PREFIX, or a folder.")
                .parameter("DIR", "1", "A new or empty directory.")
                .doing(this::restore);
    }

    private int restore(Command.Arguments given) throws IOException {
        Backup backup;
        try {
            backup = Backup.at(given.word(0));
        } catch (IllegalArgumentException e) {
            throw new SettingException("Invalid value for URL: {}.", e);
        }
        Path dir = given.path(1);
        shell.signals().failIfCutShort();
        Backup.Restored restored = backup.restore(dir);
        restored.damage()
                .forEach(fault -> shell.messages()
                        .show(Diagnostic.ofRun(
                                Diagnostic.Kind.DAMAGE,
                                "A newer point of the backup was passed over, since {}.",
                                fault)));
        shell.print("Restored " + Messages.count(restored.bytes(), "byte") + " in " + dir + ", as of "
                + restored.time().truncatedTo(ChronoUnit.SECONDS) + ". Start the job there to resume it.\n");
        return Exit.OK;
    }
}
