package io.millrace.internal.plan;

/**
 * An operation in words for people. Unlike an {@link Identity} it is never stored, so its wording is free.
 *
 * @param keeps its state, or nothing if it has none
 */
public record Outline(String kind, String does, String keeps, String howLong) {
    /** Added to the state of an operator that takes its rows in time order. */
    public static final String AND_WAITING_ROWS = " and rows that wait for the watermark";

    static Outline stateless(String kind, String does) {
        return new Outline(kind, does, "", "");
    }
}
