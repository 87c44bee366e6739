/** The outline of a job file, and places in it. */
@NullMarked
package io.millrace.jobs.internal.yaml;

import org.jspecify.annotations.NullMarked;
