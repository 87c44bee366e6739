package io.millrace.extension;

/** What a message does to an order book. Each has usual spellings, in any letter case, and {@code OrderBook.spelling} adds others. */
public enum BookAction {
    /** Adds an order, or adds size to a level: {@code A}, {@code add}, {@code open}; and by order {@code new} and {@code insert}. */
    ADD,

    /**
     * Sets the price and size of an order, or the size of a level: {@code M}, {@code U}, {@code modify}, {@code update}, {@code change}, {@code replace},
     * {@code amend}, {@code set}; and by level {@code new} and {@code insert}.
     */
    MODIFY,

    /**
     * Takes the message's size from an order or a level, or all of it if that size is null or 0: {@code C}, {@code X}, {@code E}, {@code cancel},
     * {@code reduce}, {@code execute}.
     */
    CANCEL,

    /** Removes an order or a level, whatever the message's size: {@code D}, {@code delete}, {@code remove}, {@code done}. */
    DELETE,

    /** Empties both sides: {@code R}, {@code clear}, {@code reset}. */
    CLEAR,

    /** Leaves the book as it is: {@code T}, {@code F}, {@code N}, {@code P}, {@code Q}, {@code trade}, {@code fill}, {@code none}. */
    NONE
}
