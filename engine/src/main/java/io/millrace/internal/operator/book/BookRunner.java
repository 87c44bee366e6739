package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Applies one stage's messages to their keys' books, and gives the results. A key has a head only while its book has levels, and the head's timer ends the book. */
final class BookRunner {
    private static final long HEAD = 0;

    private final OperatorContext context;
    private final Book book;
    private final SlotTable heads;
    private final SlotHints hints;
    private final BookMessage message;
    private final BookResults results;
    private final Map<Fault, LateOutput> setAside = new EnumMap<>(Fault.class);
    private final Counter unchanged;
    private final boolean onlyChanges;
    private final long lifeNanos;
    private final boolean livesByClock;

    BookRunner(OperatorContext context, BookOperation operation, KeyExtractor extractor) {
        this.context = context;
        book = operation.rules().byOrder()
                ? new BookOfOrders(context, operation, extractor)
                : new Book(context, operation, extractor);
        heads = book.heads;
        hints = context.hints(heads);
        message = new BookMessage(context, operation);
        results = context.defer(new BookResults(context, operation));
        for (Fault fault : Fault.values()) {
            setAside.put(fault, context.lateOutput(fault.reason()));
        }
        unchanged = context.stage().counter(context.node(), Counter.Measure.FILTERED);
        onlyChanges = operation.rules().onlyChanges();
        Expiry ttl = operation.input().ttl();
        lifeNanos = ttl == null ? 0 : ttl.nanos();
        livesByClock = operation.needsClock();
        if (livesByClock) {
            context.onClock(clockNanos -> expire(context.stage().clockTime()));
        }
    }

    /** Moves to a batch of messages, which must stay as it is until {@link #complete}. */
    void wrap(Batch batch) {
        message.wrap(batch);
        results.wrap(batch);
    }

    void complete() {
        results.complete();
    }

    /** Applies the message that the key extractor and the result order are on. {@code eventNow} is the event time that a time to live counts from. */
    void apply(KeyExtractor extractor, Batch batch, int row, long time, long eventNow) {
        long head = turnToBook(extractor, eventNow);
        book.bids.changed = false;
        book.asks.changed = false;
        message.turnTo(row);
        Fault fault = book.apply(message);
        if (fault != null) {
            results.complete();
            Objects.requireNonNull(setAside.get(fault)).setAside(batch, row);
        } else if (!onlyChanges || book.bids.changed || book.asks.changed) {
            results.add(row, time, book);
        } else {
            unchanged.add(1);
        }
        if (book.isEmpty()) {
            heads.remove(head);
        }
    }

    private long turnToBook(KeyExtractor extractor, long eventNow) {
        long now = livesByClock ? context.stage().clockTime() : eventNow;
        long head = hints.find(extractor, HEAD);
        if (head == SlotTable.NONE) {
            head = hints.create(extractor, HEAD, context.order().origin());
            heads.schedule(head, lifeNanos == 0 ? Nanos.END : Nanos.plus(now, lifeNanos));
        }
        book.wrap(head);
        if (lifeNanos > 0) {
            long expiry = heads.timerTime(head);
            if (expiry <= now) {
                book.clear();
            }
            heads.postpone(head, Math.max(expiry, Nanos.plus(now, lifeNanos)));
        }
        return head;
    }

    /** A watermark below this ends no book. */
    long nextDue() {
        return livesByClock ? Nanos.END : heads.earliestTimer();
    }

    void advance(long watermark) {
        if (watermark >= nextDue()) {
            expire(watermark);
        }
    }

    private void expire(long now) {
        for (long head; (head = heads.pollDue(now)) != SlotTable.NONE; ) {
            book.wrap(head);
            book.clear();
            heads.remove(head);
            context.settle();
        }
    }

    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long head = heads.peek(key, keyHash, HEAD);
        if (head != SlotTable.NONE) {
            book.wrap(head);
            book.inspect(findings);
        }
    }
}
