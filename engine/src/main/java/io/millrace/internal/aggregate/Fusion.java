package io.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compiles lists of folds and outputs into straight-line code. It defines a hidden copy of {@link FusedAccumulator} for each eight
 * of them, whose constants they become; the JIT then inlines them all, with every offset a literal. Any thread may call it.
 */
final class Fusion {
    /** The folds, and the outputs, that one copy holds. */
    static final int WIDTH = 8;

    /** The words of a row that a copy reads ahead for its folds. */
    static final int MOST_WORDS = 4;

    private static final int MAX_CACHED_COPIES = 256;
    private static final byte[] TEMPLATE = readTemplate();

    /**
     * Equal parts share a class, so that an operator's call sees one class however many workers run it, and a job that
     * runs again finds its code compiled.
     */
    private static final Map<Parts, Constructor<? extends Accumulator>> CONSTRUCTORS = new ConcurrentHashMap<>();

    private Fusion() {}

    /** The constants of one copy. */
    record Parts(List<Fold> folds, List<AggregateOutput> outputs, int stateBytes) {
        Fold fold(int index) {
            return index < folds.size() ? folds.get(index) : Vacant.PLACE;
        }

        /** The words that are read ahead: the first that the folds ask for. */
        List<ColumnWord> words() {
            return folds.stream()
                    .flatMap(fold -> Objects.requireNonNullElse(fold.words(), List.<ColumnWord>of()).stream())
                    .distinct()
                    .limit(MOST_WORDS)
                    .toList();
        }

        @Nullable
        ColumnWord word(int index) {
            return index < words().size() ? words().get(index) : null;
        }

        /** Where a fold finds its words among those. */
        Feed feed(int index) {
            List<ColumnWord> own = fold(index).words();
            if (own == null || !words().containsAll(own)) {
                return new Feed(fold(index), Feed.NO_WORDS, 0);
            }
            return own.isEmpty()
                    ? new Feed(fold(index), 0, 0)
                    : new Feed(fold(index), words().indexOf(own.get(0)), words().indexOf(own.get(own.size() - 1)));
        }

        AggregateOutput output(int index) {
            return index < outputs.size() ? outputs.get(index) : Vacant.PLACE;
        }
    }

    /** A fold, and the places of its two words among those that are read ahead. */
    record Feed(Fold fold, int first, int second) {
        static final int NO_WORDS = -1;

        /** The word at a place. */
        static long pick(int place, long a, long b, long c, long d) {
            return place < 2 ? (place == 0 ? a : b) : (place == 2 ? c : d);
        }
    }

    private enum Vacant implements Fold, AggregateOutput {
        PLACE;

        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {}

        @Override
        public void merge(long state, long other, Workspace workspace) {}

        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {}
    }

    static Accumulator fuse(List<Fold> folds, List<AggregateOutput> outputs, int stateBytes, Workspace workspace) {
        Accumulator next = folds.size() > WIDTH || outputs.size() > WIDTH
                ? fuse(tail(folds), tail(outputs), stateBytes, workspace)
                : null;
        if (CONSTRUCTORS.size() >= MAX_CACHED_COPIES) {
            CONSTRUCTORS.clear();
        }
        Constructor<? extends Accumulator> constructor =
                CONSTRUCTORS.computeIfAbsent(new Parts(head(folds), head(outputs), stateBytes), Fusion::define);
        try {
            return constructor.newInstance(workspace, next);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot make an accumulator.", e);
        }
    }

    /** The parts that a copy was defined with, for its static initializer. */
    static Parts partsOf(MethodHandles.Lookup copy) {
        try {
            return requireNonNull(MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Parts.class));
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read an accumulator's parts.", e);
        }
    }

    private static Constructor<? extends Accumulator> define(Parts parts) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(TEMPLATE, parts, true)
                    .lookupClass()
                    .asSubclass(Accumulator.class)
                    .getDeclaredConstructor(Workspace.class, Accumulator.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot define an accumulator's class.", e);
        }
    }

    private static byte[] readTemplate() {
        // By name, since the template refers to this class and is never loaded as itself.
        String file = "FusedAccumulator.class";
        try (InputStream in = Fusion.class.getResourceAsStream(file)) {
            return requireNonNull(in, file + " must be on the class path").readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> List<T> head(List<T> parts) {
        return List.copyOf(parts.subList(0, Math.min(WIDTH, parts.size())));
    }

    private static <T> List<T> tail(List<T> parts) {
        return parts.subList(Math.min(WIDTH, parts.size()), parts.size());
    }
}
