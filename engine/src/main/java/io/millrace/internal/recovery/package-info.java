/** Takes checkpoints, and brings a run back from them and from its journal. */
@NullMarked
package io.millrace.internal.recovery;

import org.jspecify.annotations.NullMarked;
