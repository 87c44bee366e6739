package io.millrace.differential;

import io.millrace.SortKey;
import java.util.ArrayList;
import java.util.List;

/** Adds a random {@code top}: by one column or several, over all rows or within groups. */
final class TopStep {
    private TopStep() {}

    /** Ranks results that come straight from a window, and may update. */
    static Branch afterWindow(JobDraft job, Branch results) {
        if (results.schema().has("rank") || job.dice().percent(60)) {
            return add(job, results, results.key());
        }
        int count = count(job.dice(), results);
        String column = results.anyColumn(job.dice()).name();
        return job.derive(
                results, "top " + count + " by " + column, results.flow().top(count, column), results.key());
    }

    /** @param identity the columns that tell rows of one time apart, or none if the rows never update */
    static Branch add(JobDraft job, Branch input, List<String> identity) {
        Dice dice = job.dice();
        List<SortKey> order = new ArrayList<>();
        int count = count(dice, input);
        StringBuilder words = new StringBuilder("top " + count + " by");
        for (int i = dice.between(1, 2); i > 0; i--) {
            String column = input.anyColumn(dice).name();
            boolean ascending = dice.percent(50);
            boolean nullsFirst = dice.percent(30);
            SortKey key = ascending ? SortKey.ascending(column) : SortKey.descending(column);
            order.add(nullsFirst ? key.nullsFirst() : key);
            words.append(' ')
                    .append(column)
                    .append(ascending ? " asc" : " desc")
                    .append(nullsFirst ? " nulls first" : "");
        }
        String rank = job.newName("rank");
        if (dice.percent(identity.size() > 1 ? 30 : 65)) {
            return job.derive(input, words.toString(), input.flow().top(count, order, identity, rank), input.key());
        }
        List<String> groups =
                input.flow().canUpdate() || identity.size() > 1 ? List.of(dice.pick(identity)) : input.nextKey(dice);
        return job.derive(
                input, words + " within " + groups, input.keyBy(groups).top(count, order, identity, rank), input.key());
    }

    /** An update gives all ranks again, so there must be few of them. */
    private static int count(Dice dice, Branch input) {
        return input.flow().canUpdate() ? dice.magnitude(Math.min(6, input.fanOut())) : dice.oneOf(1, 2, 3, 10, 2000);
    }
}
