/** Reading and writing CSV. */
@NullMarked
package io.millrace.connectors.internal.csv;

import org.jspecify.annotations.NullMarked;
