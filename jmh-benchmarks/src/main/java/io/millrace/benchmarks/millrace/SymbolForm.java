package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.benchmarks.rig.Trades;

/** The ways to tell a writer a row's symbol. */
public enum SymbolForm {
    /** Registered once with the engine, as a feed handler would when it subscribes. */
    HANDLES("handles"),
    /** As letters, which the engine looks up for every row. */
    TEXT("text");

    /** The form whose figures stand for Millrace. */
    public static final SymbolForm HEADLINE = HANDLES;

    private final String description;

    SymbolForm(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** Does all that has to come before the first row. The result serves every writer of the engine. */
    SymbolSetter prepare(Engine engine, Trades trades) {
        return switch (this) {
            case HANDLES -> SymbolSetter.ofHandles(engine, trades);
            case TEXT -> SymbolSetter.ofText(trades);
        };
    }
}
