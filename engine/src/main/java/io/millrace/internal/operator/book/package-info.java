/** The operator that builds order books from messages, by order or by price level. */
@NullMarked
package io.millrace.internal.operator.book;

import org.jspecify.annotations.NullMarked;
