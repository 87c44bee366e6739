/** The sorted structure under order books and the sorted maps of functions. */
@NullMarked
package io.millrace.internal.operator.sorted;

import org.jspecify.annotations.NullMarked;
