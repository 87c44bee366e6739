/** The names of a job's settings, and how their values are spelled. */
@NullMarked
package io.millrace.jobs.internal.setting;

import org.jspecify.annotations.NullMarked;
