/** What the internal packages of the connectors share. */
@NullMarked
package io.millrace.connectors.internal;

import org.jspecify.annotations.NullMarked;
