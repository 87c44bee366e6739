package io.millrace.internal.entry;

/**
 * Says which of an entry's rows are kept from moving the watermark if their times jump far ahead of their lane's. The entry carries
 * the rule, so a journal means the same whatever reads it.
 */
public enum LeapRule {
    /** For bounded lanes, and where the clock is no guide. Entries of version 1 have it too. */
    BELIEVE_ALL(0),
    /** Only rows that are also ahead of the journal clock. */
    DOUBT_FUTURE(Entry.DOUBT_FUTURE_FLAG),
    DOUBT_ALL(Entry.DOUBT_ALL_FLAG);

    final int flag;

    LeapRule(int flag) {
        this.flag = flag;
    }
}
