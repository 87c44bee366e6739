/** What the names of columns suggest: the usual names for each role, and those of particular vendors. */
@NullMarked
package io.millrace.connectors.internal.layout.names;

import org.jspecify.annotations.NullMarked;
