/** What Millrace tells its users, as values, so that a program, the command and the status page can each put it in their own terms. */
@NullMarked
package io.millrace.diagnostic;

import org.jspecify.annotations.NullMarked;
