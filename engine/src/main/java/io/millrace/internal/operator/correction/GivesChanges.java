package io.millrace.internal.operator.correction;

/** An operation whose results, if they update, are also the side output {@link CorrectionOperation#CHANGES}, as {@linkplain Change changes}. */
public interface GivesChanges {}
