/** Copies of each output's latest results, in bounded memory, and their form in JSON. Not API. */
@NullMarked
package io.millrace.monitoring.internal;

import org.jspecify.annotations.NullMarked;
