/**
 * Runs one program on the build of an earlier commit and on the working tree, and compares speed and results.
 * {@code jmh-benchmarks/against} runs it.
 *
 * <p>The same class files run on both. So {@code Program}, and all that it calls, may use only the public API of commit
 * 44b1e72, and leaves every setting that it can at its default.
 */
@NullMarked
package io.millrace.benchmarks.against;

import org.jspecify.annotations.NullMarked;
