package io.millrace.benchmarks.auction;

import org.jspecify.annotations.Nullable;

/**
 * A column of generated rows. Its value is always a number: an integer, a time in milliseconds since the epoch, or the
 * index of a word.
 *
 * @param words what a text column can hold
 */
record Field(String name, boolean isTime, @Nullable Vocabulary words) {
    static Field integer(String name) {
        return new Field(name, false, null);
    }

    static Field time(String name) {
        return new Field(name, true, null);
    }

    static Field text(String name, Vocabulary words) {
        return new Field(name, false, words);
    }
}
