/** Finds the files of a folder or a pattern, and makes columns of the names of their folders. */
@NullMarked
package io.millrace.connectors.internal.folder;

import org.jspecify.annotations.NullMarked;
