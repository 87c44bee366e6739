/** Reads the parts of a job from the text of their settings, and writes them as that. */
@NullMarked
package io.millrace.jobs.internal.text;

import org.jspecify.annotations.NullMarked;
