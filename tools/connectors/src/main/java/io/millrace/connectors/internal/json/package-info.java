/** Reading and writing JSON. */
@NullMarked
package io.millrace.connectors.internal.json;

import org.jspecify.annotations.NullMarked;
