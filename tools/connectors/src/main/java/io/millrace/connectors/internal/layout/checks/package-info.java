/** Decides which rows of an input count, and checks that they are what the job takes them for, such as trades and not quotes. */
@NullMarked
package io.millrace.connectors.internal.layout.checks;

import org.jspecify.annotations.NullMarked;
