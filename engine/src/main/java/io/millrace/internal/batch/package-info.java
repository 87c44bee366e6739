/** Batches of columns, which are what operators take and give, and the views through which user code reads and fills them. */
@NullMarked
package io.millrace.internal.batch;

import org.jspecify.annotations.NullMarked;
