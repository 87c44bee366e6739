package io.millrace.internal.journal.repair;

import java.util.UUID;
import java.util.function.Supplier;

/**
 * A place from which a journal's owner can go on without the entries up to it, such as a checkpoint.
 *
 * @param sequence the last entry that it stands for, or 0
 * @param clockNanos that entry's clock
 * @param preamble gives the head of a file that begins just after that entry
 */
public record RecoveryPoint(UUID journalId, long sequence, long clockNanos, Supplier<byte[]> preamble) {}
