/**
 * The operator that ends a flow: it numbers the results and gives them to the user's sink.
 */
@NullMarked
package io.millrace.internal.operator.sink;

import org.jspecify.annotations.NullMarked;
