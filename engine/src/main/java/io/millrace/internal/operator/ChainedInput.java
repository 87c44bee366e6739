package io.millrace.internal.operator;

/** An operator that passes watermarks on to one next input, and so needs of them exactly what that input needs. */
public abstract class ChainedInput implements OperatorInput {
    protected final OperatorInput out;

    protected ChainedInput(OperatorInput out) {
        this.out = out;
    }

    @Override
    public final boolean needsWatermarks() {
        return out.needsWatermarks();
    }

    @Override
    public final long steps() {
        return out.steps();
    }
}
