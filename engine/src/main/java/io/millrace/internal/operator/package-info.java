/**
 * What all operators share: their inputs and outputs, the {@link Stage} that they run in, and the order of results.
 * The operators themselves are in the packages below this one. An operator belongs to one stage, and so to one thread.
 * Its results and their order never depend on how its rows were divided into batches.
 */
@NullMarked
package io.millrace.internal.operator;

import org.jspecify.annotations.NullMarked;
