package io.millrace.cli;

import io.millrace.row.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option for the quotients of all of a job's queries. */
final class SqlArithmeticOptions {
    @Option(
            names = "--quotient-decimals",
            paramLabel = "N",
            description =
                    "Give AVG and quotients as decimals rounded to N places, and not as doubles. A --dir keeps what it began with.")
    private @Nullable Integer quotientDecimals;

    void check() {
        if (quotientDecimals != null && (quotientDecimals < 0 || quotientDecimals > ColumnType.MAX_DIGITS)) {
            throw CommandException.usage("--quotient-decimals takes 0 to " + ColumnType.MAX_DIGITS + ", and was given "
                    + quotientDecimals + ".");
        }
    }

    /** What was given, and otherwise what the directory or savepoint that the job goes on from has. */
    SqlArithmetic arithmetic(StorageOptions storage) throws IOException {
        check();
        Optional<JobDirectory> earlier = storage.directory()
                .filter(JobDirectory::hasJournal)
                .or(() -> storage.savepoint()
                        .map(Savepoint::path)
                        .filter(Files::isDirectory)
                        .map(JobDirectory::new))
                .filter(JobDirectory::hasJob);
        SqlArithmetic kept = earlier.isPresent() && earlier.get().read().job().query() instanceof SqlQuery query
                ? query.arithmetic()
                : SqlArithmetic.DEFAULT;
        return quotientDecimals == null ? kept : new SqlArithmetic(quotientDecimals, kept.fixedScaleProducts());
    }
}
