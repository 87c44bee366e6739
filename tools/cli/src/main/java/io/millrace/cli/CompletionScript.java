package io.millrace.cli;

import io.millrace.cli.command.Commands;
import io.millrace.cli.command.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the script that completes commands and options in bash and zsh. The build runs it for the distribution. */
final class CompletionScript {
    private CompletionScript() {}

    public static void main(String[] args) throws IOException {
        Files.writeString(Path.of(args[0]), AutoComplete.bash("millrace", Commands.parser(Shell.ofThisProcess())));
    }
}
