/** Finds the source that an argument names, opens it, and puts its layout, types and checks together. */
@NullMarked
package io.millrace.connectors.internal.input;

import org.jspecify.annotations.NullMarked;
