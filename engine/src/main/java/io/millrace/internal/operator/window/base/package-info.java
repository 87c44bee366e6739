/**
 * What every kind of window shares: adding rows to state, early results, and writing a result.
 */
@NullMarked
package io.millrace.internal.operator.window.base;

import org.jspecify.annotations.NullMarked;
