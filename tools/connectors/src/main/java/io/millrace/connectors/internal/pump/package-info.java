/** Moves rows from opened inputs into the lanes of an engine, and resumes each input where the journal ends. */
@NullMarked
package io.millrace.connectors.internal.pump;

import org.jspecify.annotations.NullMarked;
