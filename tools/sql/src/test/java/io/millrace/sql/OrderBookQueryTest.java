package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.EventTime;
import io.millrace.Explanation;
import io.millrace.Pipeline;
import io.millrace.row.Schema;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.QuerySettings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderBookQueryTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("ts")
            .text("symbol", 8)
            .text("Action", 8)
            .int64("id")
            .text("side", 4)
            .decimal("px", 18, 4)
            .int64("size")
            .build();
    private static final String BY_ORDER =
            " FROM TABLE(ORDER_BOOK(TABLE messages PARTITION BY symbol, ORDER_ID => DESCRIPTOR(id), PRICE => DESCRIPTOR(px)";

    private final Queries messages = Queries.over(
            "messages",
            SCHEMA,
            "1,A,add,1,B,10,5",
            "2,A,add,2,A,12,15",
            "3,B,add,1,B,50,1",
            "4,A,add,3,B,9,10",
            "5,A,cancel,7,,,",
            "62,A,modify,1,B,11,3",
            "61,A,cancel,2,,,");

    @Test
    void eachMessageGainsItsKeysBook() {
        assertThat(messages.run("SELECT ts, symbol, bid_price, bid_size, ask_price, bid_price_2, ROUND(imbalance, 2)"
                        + BY_ORDER + ", DEPTH => 2))"))
                .containsExactly(
                        "1,A,10,5,,,1.0",
                        "2,A,10,5,12,,-0.5",
                        "3,B,50,1,,,1.0",
                        "4,A,10,5,12,9,0.0",
                        "62,A,11,3,12,9,-0.07",
                        "61,A,11,3,,9,1.0");
        assertThat(messages.late("SELECT *" + BY_ORDER + "))")).containsExactly("5,A,cancel,7,,,,unknown_id");
        assertThat(messages.key("SELECT bid_price, symbol AS s" + BY_ORDER + "))")
                        .columns())
                .containsExactly("s");
    }

    @Test
    void messagesCanBeTakenInTimeOrderAndOnlyWhereTheyChangeTheTop() {
        assertThat(messages.run("SELECT ts, bid_price, ask_price" + BY_ORDER
                        + ", TIMECOL => DESCRIPTOR(ts), ONLY_CHANGES => TRUE)) WHERE symbol = 'A'"))
                .containsExactly("1,10,", "2,10,12", "61,10,", "62,11,");
    }

    @Test
    void aBookByLevelReadsOnlyTheColumnsOfItsTable() {
        assertThat(messages.run("""
                WITH levels AS (SELECT action AS note, side = 'B' AS side, px AS price, size FROM messages WHERE symbol = 'A' AND size > 0)
                SELECT * FROM TABLE(ORDER_BOOK(TABLE levels))"""))
                .containsExactly(
                        "add,true,10,5,10,5,,,1.0",
                        "add,false,12,15,10,5,12,15,-0.5",
                        "add,true,9,10,10,5,12,15,-0.5",
                        "modify,true,11,3,11,3,12,15,-0.6666666666666666");
    }

    @Test
    void aRangeHasTheBookThatEarlierMessagesBuilt() {
        messages.range(4, 62);
        assertThat(messages.run("SELECT ts, bid_price, ask_price" + BY_ORDER + "))"))
                .containsExactly("4,10,12", "61,10,");
        assertThat(
                        messages.run(
                                "WITH books AS (SELECT ts, symbol, ask_price" + BY_ORDER + ")))"
                                        + " SELECT m.ts, b.ask_price FROM messages m ASOF JOIN books b MATCH_CONDITION m.ts > b.ts ON m.symbol = b.symbol"))
                .containsExactly("4,12", "5,12", "61,12");
    }

    @Test
    void aWindowFollowsTheBookOnItsWorkers() {
        String sql = "WITH spreads AS (SELECT ts, symbol, ask_price - bid_price AS spread" + BY_ORDER
                + "))) SELECT window_start, symbol, MIN(spread)"
                + " FROM TABLE(TUMBLE(TABLE spreads, DESCRIPTOR(ts), INTERVAL '1' MINUTE))" + Trades.BY_SYMBOL;
        assertThat(messages.run(sql)).containsExactly("0,A,2", "0,B,", "60,A,1");
        Pipeline pipeline = Pipeline.create();
        Sql.create()
                .table("messages", pipeline.source("messages", SCHEMA, EventTime.of("ts")), "ts")
                .query("spreads", sql, QuerySettings.defaults());
        assertThat(pipeline.explain().steps())
                .filteredOn(step -> step.kind().equals("window"))
                .extracting(Explanation.Step::runsOn)
                .containsExactly(Explanation.RunsOn.KEY_OWNER);
    }

    @Test
    void theDefaultColumnsAreReadThoughTheQueryDoesNotNameThem() {
        ColumnUses uses = Sql.columnUses(List.of("SELECT imbalance FROM TABLE(ORDER_BOOK(TABLE t))"));
        assertThat(List.of("action", "side", "price", "size")).allMatch(uses::mayRead);
        assertThat(uses.mayRead("venue")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "DEPTH => 1 | 'price'",
                "PRICE => DESCRIPTOR(symbol) | 'symbol'",
                "PRICE => px | DESCRIPTOR(id)",
                "PRICE => DESCRIPTOR(px), DEPTH => 5000 | from 1 to 1000",
                "PRICE => DESCRIPTOR(px), NEW_ORDER_ID => DESCRIPTOR(id) | by order",
                "PRICE => DESCRIPTOR(px), ACTION => DESCRIPTOR(actoin) | Did you mean 'Action'?",
                "PRICE => DESCRIPTOR(px), TIMECOL => DESCRIPTOR(id) | has its time in 'ts'",
            })
    void aWrongCallIsRefused(String arguments, String advice) {
        assertThat(messages.refusal("SELECT * FROM TABLE(ORDER_BOOK(TABLE messages, " + arguments + "))")
                        .problem())
                .contains(advice);
    }
}
