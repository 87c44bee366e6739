package io.millrace.examples;

import io.millrace.jobs.Job;
import io.millrace.jobs.JobOutcome;
import io.millrace.jobs.JobSpec;
import java.io.IOException;
import java.nio.file.Path;

/** Runs a job file, such as {@code examples/jobs/top-five.yaml}, and serves its status page meanwhile. */
public final class RunJobFile {
    private RunJobFile() {}

    /** Takes the path of the job file, and optionally the page's port. */
    public static void main(String[] args) throws IOException {
        JobSpec spec = JobSpec.load(Path.of(args[0]));
        int port = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        try (Job job = Job.start(spec.with(spec.execution().serving(port)))) {
            job.statusPage().ifPresent(page -> System.out.println("Watch it at " + page.url()));
            JobOutcome outcome = job.await();
            System.out.println(outcome.rows() + " rows gave " + outcome.results() + " results.");
        }
    }
}
