/** Loads, runs, resumes and replays jobs: job files, SQL queries, and the presets {@code bars}, {@code top} and {@code asof}. */
@NullMarked
package io.millrace.jobs;

import org.jspecify.annotations.NullMarked;
