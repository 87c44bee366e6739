package io.millrace.jobs.internal.text;

import io.millrace.diagnostic.Setting;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys that may be given in each place. */
public final class Keys {
    private static final String EXECUTION = "workers cpus wait memory state http kafka_config kafka_append";
    private static final String JOB = EXECUTION
            + " zone calendar quotient_decimals dir checkpoint_every sync retain savepoint upgrade warm_up warm_until backup standby";
    private static final String SOURCE =
            "where id cancel correct_within clock out_of_order idle max_ahead late rejects "
                    + ReadOptionTexts.all().map(Setting::key).collect(Collectors.joining(" "));
    private static final String QUERY = "out format allowed_lateness early state_ttl";
    private static final String WINDOWS_AND_JOINS =
            "every slide offset gap closed by before after nearest latest tolerance";

    public static final Set<String> OF_JOB_FILE = of("sources queries parameters", JOB);
    public static final Set<String> OF_OVERRIDES = of(JOB, "param since until follow");
    public static final Set<String> OF_SOURCE = of("from", SOURCE);
    public static final Set<String> OF_QUERY = of("sql to", QUERY);

    /** Those of the presets that a job file says in SQL. */
    public static final Set<String> IN_SQL = of(WINDOWS_AND_JOINS);

    public static final Set<String> OF_PRESETS = of(
            JOB,
            SOURCE,
            QUERY,
            WINDOWS_AND_JOINS,
            "param n fill every_trades every_volume every_turnover quote_time quote_symbol quote_columns quote_rows");
    public static final Set<String> OF_DESCRIPTION = of("zone", SOURCE);
    public static final Set<String> OF_REPLAY =
            of("param from to since until speed follow query source out format late rejects", EXECUTION);

    private Keys() {}

    /** The keys in these lists, which are parted by spaces. */
    public static Set<String> of(String... lists) {
        return Stream.of(lists).flatMap(list -> Stream.of(list.split(" ", -1))).collect(Collectors.toUnmodifiableSet());
    }

    /** Refuses a key that nothing would read. */
    public static void requireKnown(SettingTexts texts, Set<String> known) {
        texts.byKey().forEach((key, values) -> {
            if (!values.isEmpty() && !known.contains(key)) {
                throw new SettingException(
                        "There is no key '{}' here. The keys are {}.", key, String.join(", ", new TreeSet<>(known)));
            }
        });
    }
}
