/** Values that can change while a job runs: their declarations, how threads read them, and how another process sets them. */
@NullMarked
package io.millrace.internal.parameter;

import org.jspecify.annotations.NullMarked;
