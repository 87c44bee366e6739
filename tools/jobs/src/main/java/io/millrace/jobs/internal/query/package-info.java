/** Turns a job's query into a pipeline. */
@NullMarked
package io.millrace.jobs.internal.query;

import org.jspecify.annotations.NullMarked;
