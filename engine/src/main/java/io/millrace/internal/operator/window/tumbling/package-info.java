/**
 * Tumbling windows, and global windows that never expire. Start at {@link TumblingWindows}.
 */
@NullMarked
package io.millrace.internal.operator.window.tumbling;

import org.jspecify.annotations.NullMarked;
