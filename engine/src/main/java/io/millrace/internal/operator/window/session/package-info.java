/**
 * Session windows, which end after a gap in a key's rows. Start at {@link SessionWindows}.
 */
@NullMarked
package io.millrace.internal.operator.window.session;

import org.jspecify.annotations.NullMarked;
