/**
 * Queues, rings and sorting for operators. They allocate nothing on the heap for a row.
 */
@NullMarked
package io.millrace.internal.operator.collection;

import org.jspecify.annotations.NullMarked;
