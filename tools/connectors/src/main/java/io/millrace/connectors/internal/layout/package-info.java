/** Finds which column of an input holds each column that the job wants. */
@NullMarked
package io.millrace.connectors.internal.layout;

import org.jspecify.annotations.NullMarked;
