package io.millrace.internal.journal.repair;

import java.util.UUID;
import java.util.function.Supplier;

/**
 * A position, such as a checkpoint, from which the engine can resume without the entries up to it.
 *
 * @param sequence the last entry that it stands for, or 0
 * @param clockNanos that entry's clock
 * @param preamble gives the head of a file that begins just after that entry
 */
public record RecoveryPoint(UUID journalId, long sequence, long clockNanos, Supplier<byte[]> preamble) {}
