/**
 * Filter, map and union: the operators that keep no state for a key.
 */
@NullMarked
package io.millrace.internal.operator.transform;

import org.jspecify.annotations.NullMarked;
