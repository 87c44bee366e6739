/** Looks through the values of an input to find their types, their widths, and how dates and numbers are spelled. */
@NullMarked
package io.millrace.connectors.internal.layout.types;

import org.jspecify.annotations.NullMarked;
