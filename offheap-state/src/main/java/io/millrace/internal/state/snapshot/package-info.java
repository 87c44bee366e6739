/**
 * Saves tables to full and incremental snapshot files, merges those files, and loads them on any number of workers.
 * Start at {@link SnapshotCopy} and {@link Snapshots}.
 */
@NullMarked
package io.millrace.internal.state.snapshot;

import org.jspecify.annotations.NullMarked;
