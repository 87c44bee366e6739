package io.millrace.internal.upgrade;

/**
 * What an upgrade does with one part of the new job.
 *
 * @param reason a clause for people, such as {@code its code has changed}
 */
public record Verdict(Fate fate, String reason) {
    /** Where a part's state comes from, and whether its results so far still hold. */
    public enum Fate {
        /** It goes on from the checkpoint. */
        KEPT,
        /** Its state is made anew from the journal, for columns that are more or wider. The sinks after it may go on. */
        RECOMPUTED,
        /** It gives other results than the stored part did. */
        CHANGED,
        NEW
    }

    static final Verdict UNCHANGED = new Verdict(Fate.KEPT, "it is unchanged, and so is all before it");

    static Verdict changed(String reason) {
        return new Verdict(Fate.CHANGED, reason);
    }

    public boolean isKept() {
        return fate == Fate.KEPT;
    }

    boolean hasOtherResults() {
        return fate == Fate.CHANGED || fate == Fate.NEW;
    }
}
