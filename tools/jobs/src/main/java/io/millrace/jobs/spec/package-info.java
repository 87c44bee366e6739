/** The parts of a {@code JobSpec}, and the settings that users type to give them. */
@NullMarked
package io.millrace.jobs.spec;

import org.jspecify.annotations.NullMarked;
