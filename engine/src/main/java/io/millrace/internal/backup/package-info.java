/** Copies a running directory to a store of objects, and makes a directory of such a copy. */
@NullMarked
package io.millrace.internal.backup;

import org.jspecify.annotations.NullMarked;
