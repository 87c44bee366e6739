/** Reading and writing regular files. */
@NullMarked
package io.millrace.connectors.internal.file;

import org.jspecify.annotations.NullMarked;
