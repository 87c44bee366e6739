/** Follows files as they grow or are rotated, and folders as files appear in them. */
@NullMarked
package io.millrace.connectors.internal.follow;

import org.jspecify.annotations.NullMarked;
