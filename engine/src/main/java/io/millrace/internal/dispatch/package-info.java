/** The threads that run the operators: the ring that feeds them, how they wait and are pinned, and the first failure, which stops them all. */
@NullMarked
package io.millrace.internal.dispatch;

import org.jspecify.annotations.NullMarked;
