package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Timing;

/**
 * What one trial found.
 *
 * @param journalBytesPerRow 0 for an entrant that keeps no journal
 */
record Measurement(Timing timing, double journalBytesPerRow) {}
