package io.millrace.cli;

import static io.millrace.cli.VendorFiles.CASES;
import static io.millrace.cli.VendorFiles.bars;
import static io.millrace.cli.VendorFiles.follow;
import static io.millrace.cli.VendorFiles.live;
import static io.millrace.cli.VendorFiles.run;
import static io.millrace.cli.VendorFiles.spell;
import static io.millrace.cli.VendorFiles.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of file that is not plain trades of one instrument gives the right bars, at once or with the option that its refusal names. */
class FileMeaningTest {
    @TempDir
    Path dir;

    private Path write(String name, String lines) throws IOException {
        return new VendorFiles(dir).write(name, lines);
    }

    private static Outcome barsOf(Path file, String options, String advice) {
        String all = (options == null || !options.contains("--every") ? "--every 1m " : "")
                + Objects.requireNonNullElse(options, "");
        return advice == null ? run("bars", file, all) : follow(advice, "bars", file, all);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            book-events.csv                |                           | --where "action = 'T'"       | XX 12.5/12.5/12.5/12.5 3 1
            mixed-messages.jsonl           | --size size               | --where "type = 'match'"     | XX-USD 10/10/10/10 2 1
            signed-size.csv                |                           | --size-is signed             | signed-size 100/102/100/102 3.9 3
            signed-size.csv                |                           | --size-is net                | signed-size 100/102/100/102 0.1 3
            running-volume.csv             |                           | --size-is running            | XX 10/12/10/12 5 3
            running-volume.csv             |                           | --size-is net                | XX 10/12/10/12 240023 3
            running-volume.jsonl           |                           |                              | XX-PERP 10/11/10/11 - 2
            raw-info-wins.json             |                           |                              | XX/USDT 10.5/10.5/10.5/10.5 200 1
            mt5-volume-real.csv            |                           |                              | mt5-volume-real 10.5/10.6/10.5/10.6 2 2
            share-classes.csv              |                           | --symbol SYM_ROOT,SYM_SUFFIX | XYZ.A 9000/9000/9000/9000 1 1; XYZ.B 6/6/6/6 100 1
            share-classes.csv              |                           | --symbol SYM_ROOT            | XYZ 9000/9000/6/6 101 2
            instrument-token.csv           |                           |                              | 111 10.5/10.5/10.5/10.5 5 1; 222 900/900/900/900 3 1
            contracts.zip                  |                           | --name '{file}'              | xx_202403 101/105/101/105 3 3; xx_202412 141/145/141/145 3 3
            contracts.zip                  |                           | --name SYMBOL                | SYMBOL 101/145/101/145 6 6
            nested-trades.jsonl            |                           | --rows trades                | XX-USD 10/19/10/12 37 4
            nested-trades.jsonl            | --rows events.trades      |                              | XX-USD 10/19/10/12 37 4
            nested-trades.jsonl            | --rows .events[].trades[] |                              | XX-USD 10/19/10/12 37 4
            bars-as-input.csv              | --every 5m                |                              | bars-as-input 10/15/8/12 150 -
            bars-as-input.csv              | --every 5m --price Last   |                              | bars-as-input 11/12/11/12 150 2
            zero-last.csv                  |                           | --price mid                  | zero-last 1.2002/1.2003/1.2002/1.2003 0 2
            zero-last.csv                  |                           | --price bid                  | zero-last 1.2001/1.2002/1.2001/1.2002 0 2
            zero-last.csv                  |                           | --price ask                  | zero-last 1.2003/1.2004/1.2003/1.2004 0 2
            one-sided-quotes.csv           |                           | --price bid                  | one-sided-quotes 1.2001/1.2002/1.2001/1.2002 - 2
            one-sided-quotes.csv           | --price mid               | --empty-side keep            | one-sided-quotes 1.2002/1.20035/1.2002/1.20035 - 3
            newest-first.json              |                           |                              | newest-first 10/12/10/12 3 3
            rows-beside-last.json          | --columns price,size,time |                              | rows-beside-last 10.5/10.6/10.5/10.6 5 2
            timestamp-and-datetime.json    |                           |                              | XX/USDT 10.5/10.5/10.5/10.5 2 1
            clock-beats-timestamp.csv      |                           |                              | XX.N 10.5/10.5/10.5/10.5 100 1; YY.N 90.5/90.5/90.5/90.5 200 1
            date-and-time.csv              |                           |                              | date-and-time 10.5/10.5/10.5/10.5 1 1
            unit-from-other-messages.jsonl |                           |                              | XX-USDT 10.5/10.5/10.5/10.5 2 1
            unit-from-other-messages.jsonl | --where "subject='match'" |                              | XX-USDT 10.5/10.5/10.5/10.5 2 1
            """)
    void aVendorsFileGivesTheRightBars(String file, String options, String advice, String expected) {
        assertThat(bars(barsOf(CASES.resolve(file), options, advice))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            time,type,price,size~@01,TRADE,10,1~@02,BID,9,50~@03,ASK,11,50                                | --where "type = 'TRADE'"         | x 10/10/10/10 1 1
            time,what,price,size~@01,Quote,9,50~@02,Trade,10,1                                            | --where "what = 'Trade'"         | x 10/10/10/10 1 1
            time,Event Type,price,size~@01,Print,10,1~@02,Indication,9,50                                 | --where "\\"Event Type\\" = 'Print'" | x 10/10/10/10 1 1
            time,type,order_id,size,price~@01,4,7,1,10~@02,1,8,50,9                                       | --where "type = 4"               | x 10/10/10/10 1 1
            {`e`:`trade`,`E`:1709546401001,`T`:1709546401000,`s`:`A`,`p`:`10`,`q`:`1`}~{`e`:`aggTrade`,`E`:1709546401002,`T`:1709546401000,`s`:`A`,`p`:`10`,`q`:`1`} | --where "e = 'trade'" | A 10/10/10/10 1 1
            {`channel`:`trade`,`data`:[{`time`:`@01`,`price`:10,`qty`:1}]}~{`data`:[{`time`:`@02`,`price`:9,`qty`:5}],`channel`:`book`} | --where "channel = 'trade'" | x 10/10/10/10 1 1
            time,bid,ask,last,volume~@01,9,11,10,1~@02,9,12,0,0                                           | --where "price <> 0"             | x 10/10/10/10 1 1
            time,action,side,price,size~@01,A,B,9,5~@02,C,B,9,5~@03,T,B,11,1                              | --where "action = 'T'"           | x 11/11/11/11 1 1
            time,type,price,size~@01,received,9,5~@02,match,11,1                                          | --where "type = 'match'"         | x 11/11/11/11 1 1
            time,is_snapshot,side,price,amount~@01,true,bid,9,5                                           | --price price                    | x 9/9/9/9 5 1
            time,channel,price~@01,trades_ab,10~@02,trades_cd,11                                          | --symbol channel                 | trades_ab 10/10/10/10 - 1; trades_cd 11/11/11/11 - 1
            time,type,price,size~@01,A,4,500~@02,E,10,7~@03,D,4,500 | --where "type IS NOT NULL" | x 4/10/4/4 1007 3
            time,type,price,size~@01,quote,4,500~@02,quote,5,7 | --where "type IS NOT NULL" | x 4/5/4/5 507 2
            time,trade_type,price,size~@01,New,10,300~@02,Cancel,10,300 | --where "trade_type = 'New'" | x 10/10/10/10 300 1
            time,bid,ask,last,volume~@01,10,12,9,0~@02,10,12,11,5~@03,10,13,11,0 | --where "size <> 0" | x 11/11/11/11 5 1
            time,symbol,exchange,price~@01,I,NSE,1600~@02,I,NYSE,19~@03,I,NSE,1601 | --symbol symbol,exchange | I.NSE 1600/1601/1600/1601 - 2; I.NYSE 19/19/19/19 - 1
            time,papier,price~@01,GG,140.1~@02,GL,138.9~@03,GG,140.2~@04,GL,138.8 | --symbol papier | GG 140.1/140.2/140.1/140.2 - 2; GL 138.9/138.9/138.8/138.8 - 2
            time,papier,price~@01,SAP,10~@02,BMW,900                                                      | --symbol papier                  | BMW 900/900/900/900 - 1; SAP 10/10/10/10 - 1
            time,symbol,leg,price~@01,E,H4,101~@02,E,M4,141~@03,E,H4,102~@04,E,M4,142                     | --symbol symbol,leg              | E.H4 101/102/101/102 - 2; E.M4 141/142/141/142 - 2
            time,last,qty~@01,10,80005~@02,11,80008                                                       | --size-is running                | x 10/11/10/11 3 2
            time,bid,ask,last,volume~@01,9,11,0,1                                                         | --price mid                      | x 10/10/10/10 1 1
            time,best_bid,best_offer~@01,9,11~@02,9,12                                                    | --price mid                      | x 10/10.5/10/10.5 - 2
            time,best_bid,best_offer~@01,9,11~@02,9,12                                                    | --price ask                      | x 11/12/11/12 - 2
            time;price;qty~@01;10,5;(1,5)~@02;10,5;2-                                                     | --size-is signed                 | x 10.5/10.5/10.5/10.5 3.5 2
            time,code,ltp,vol~@01,A,10,500~@01,B,7,9000~@02,A,11,520~@02,B,7,9100~@03,A,12,560            | --size-is running                | A 10/12/10/12 60 3; B 7/7/7/7 100 2
            time,last,volume~@03,12,80010~@02,11,80008~@01,10,80005                                       | --size-is running                | x 10/12/10/12 5 3
            time,last,open,high,low,volume~@01,10,9,20,5,7000~@02,11,9,20,5,7002~@03,12,9,20,5,7005       | --size-is running                | x 10/12/10/12 5 3
            time,last,volume~@01,10,4500.5~@02,11,4501.5~@03,12,4499                                      | --size-is none                   | x 10/12/10/12 - 3
            time,symbol,expiry,strike,type,price,size~@01,A,0315,90,C,5,1~@02,A,0315,90,P,1,1             | --symbol symbol,expiry,strike,type | A.0315.90.C 5/5/5/5 1 1; A.0315.90.P 1/1/1/1 1 1
            time,market,price,size~@01,BTC,10,1~@02,ETH,10,1                                              | --symbol market                  | BTC 10/10/10/10 1 1; ETH 10/10/10/10 1 1
            time,papier,price,size~@01,7,101,1~@02,8,141,1~@03,7,102,1~@04,8,142,1                        | --symbol papier                  | 7 101/102/101/102 2 2; 8 141/142/141/142 2 2
            time,papier,price,size~@01,a,101,1~@03,a,102,1~@01,b,141,1~@04,b,142,1                        | --symbol papier                  | a 101/102/101/102 2 2; b 141/142/141/142 2 2
            {`trades`:[{`time`:`@01`,`price`:1}],`pair`:`A\\/B`}~{`trades`:[{`time`:`@02`,`price`:2}],`pair`:`C`} | --symbol pair            | A/B 1/1/1/1 - 1; C 2/2/2/2 - 1
            """)
    void otherLayoutsOfTheSameKindsAreRefusedWithTheOptionThatReadsThem(String lines, String advice, String expected)
            throws IOException {
        assertThat(bars(barsOf(write("x.txt", lines), null, advice))).isEqualTo(expected);
    }

    @Test
    void twoCandidatesThatDifferAreRefusedUntilOneIsChosen() throws IOException {
        Path file = write("x.csv", "time,price,px~@01,10,10.0~@02,11,12");
        barsOf(file, null, null).assertRefused(2, "--price COL");
        assertThat(bars(barsOf(file, "--price px", null))).isEqualTo("x 10/12/10/12 - 2");
    }

    @Test
    void aMistakeInAConditionOrASequenceIsNamed() throws IOException {
        Path file = write("x.csv", "time,action,price,volume~@01,T,10,1");
        barsOf(file, "--where \"acton = 'T'\"", null).assertRefused(2, "--where", "Did you mean 'action'?");
        barsOf(file, "--sequence action", null).assertRefused(2, "'T' is no whole number");
        barsOf(file, "--sequence nr", null).assertRefused(2, "no single column 'nr'");
        barsOf(file, "--size-is running --where \"action = 'T' AND size > 1\"", null)
                .assertRefused(2, "running size");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            time,type,price,size~@01,MARKET,10,1~@02,LIQUIDATION,11,2                                     | | x 10/11/10/11 3 2
            time,action,order_id,type,price,size~@01,BUY,1,limit,10,1~@02,SELL,2,market,11,2              | | x 10/11/10/11 3 2
            time,type,price,size~@01,bid,10,1~@02,ask,11,2                                                | | x 10/11/10/11 3 2
            time,type,price,size~@01,last_match,10,1~@02,match,11,2~@03,heartbeat,,                       | | x 10/11/10/11 3 2
            time,price,volume~@01,10,100~@02,11,200~@03,12,300                                            | | x 10/12/10/12 600 3
            time,price,size~@01,10,80005~@02,11,80008~@03,12,80010                                        | | x 10/12/10/12 240023 3
            time,aggr,price,size~@01,B,0.1,1~@02,S,0.05,1~@03,B,0.1,1~@04,S,0.05,1                        | | x 0.1/0.1/0.05/0.05 4 4
            time,bid,ask,price,size~@01,-1,1,0,5~@02,-1,2,,                                               | | x 0/0/0/0 5 1
            time,symbol,instrument_id,price~@01,A,1,10~2024-03-05T10:00:00Z,A,2,11                        | | A 10/10/10/10 - 1; A 11/11/11/11 - 1
            time,type,order_id,price,qty~@01,partial_fill,1,10,60~@02,fill,1,11,40 | | x 10/11/10/11 100 2
            time,action,order_id,type,price,qty~@01,Market buy,1,MKT,10,6~@02,Limit sell,2,LMT,11,4 | | x 10/11/10/11 10 2
            time,last,bid,ask,open,high,low~@01,10,9,11,9,14,8 | | x 10/10/10/10 - 1
            time,Open,High,Low,Last~@00,11,12,10,11~@30,10,12,10,11 | | x 11/12/10/11 - -
            time,px_open,px_high,px_low,last_price~@00,10,15,9,11~@30,11,13,8,12 | | x 10/15/8/12 - -
            time,last,volume~@01,10,800~@02,11,803~@03,11,0~@04,11,0~@05,12,805 | --size-is running | x 10/12/10/12 5 5
            time,last,volume~@01,10,1000~@02,11,1007~@03,11,1003~@04,12,1010 | --size-is running | x 10/12/10/12 10 4
            time,last,volume~@01,10,1000~@02,11,600~@03,11,700~@04,12,1010 | --size-is running | x 10/12/10/12 410 4
            time,price,px~@01,10,10.0~@02,11,11.00                                                        | | x 10/11/10/11 - 2
            time,timestamp,price~10:00:01,@01,10                                                          | | x 10/10/10/10 - 1
            stamped,expiry,price~@01,@59,10                                                               | | x 10/10/10/10 - 1
            time,tradeId,price~@02,2,11~@02,3,12~@01,1,10                                                 | | x 10/12/10/12 - 3
            time,id,price~@02,3.0,12~@02,2.0,11~@01,1.0,10~@00,,9                                         | | x 9/12/9/12 - 4
            time,nr,price~@01,10,12~@01,9,11~@01,08,10                                                    | --sequence nr | x 10/12/10/12 - 3
            open_time,open,high,low,close,volume,close_time,count~1709546400000,10,15,8,11,100,1709546459999,3~1709546460000,11,13,9,12,101,1709546519999,4 | --every 5m | x 10/15/8/12 201 7
            [{`T`:`A`,`t`:1709546400000,`o`:10,`h`:15,`l`:8,`c`:11,`v`:5,`vw`:10.5,`n`:2}]                | | A 10/15/8/11 5 2
            time,Open,High,Low,Close~@00,10,15,8,11.5~2024-03-04T10:02:00Z,12,13,9,12                     | --fill | x 10/15/8/11.5 - -; x 11.5/11.5/11.5/11.5 - 0; x 12/13/9/12 - -
            {`time`:`@01`,`last_price`:10,`last_quantity`:2,`ohlc`:{`open`:1,`high`:20,`low`:1,`close`:3}} | | x 10/10/10/10 2 1
            time,last_quantity,volume_traded,ltp~@01,9,100,10~@02,9,130,11~@03,9,4,12~@04,9,3,12          | --size-is running | x 10/12/10/12 34 4
            time,symbol,price,volume~@01,A,10,100~@02,A,11,101~@03,A,12,110                               | --size-is running --where "size > 1" | A 12/12/12/12 9 1
            time,venue,flag,at,price,amount~@01,X,true,@05,10,-3~@02,X,true,@05,11,3~@03,Y,true,@05,12,-3 | --size-is signed --where "venue = 'X' AND flag AND amount < 0 AND size / 2 > 1 AND \\"at\\" > time" | x 10/10/10/10 3 1
            {`events`:[{`id`:`A`,`trades`:[[1709546401,1],[1709546402,2]]},{`trades`:[[1709546401,3]],`id`:`B`}]} | --rows events.trades --columns time,price --symbol events.id | A 1/2/1/2 - 2; B 3/3/3/3 - 1
            [{`symbol`:`A`,`time`:`@01`,`fills`:[{`price`:1},{`price`:2}],`asks`:[[9,9]]}]                | --rows fills | A 1/2/1/2 - 2
            """)
    void layoutsThatLeaveNoDoubtAreRead(String lines, String options, String expected) throws IOException {
        assertThat(bars(barsOf(write("x.txt", lines), options, null))).isEqualTo(expected);
    }

    @Test
    void theMeanPriceIsWeightedByTheRightSizes() {
        assertThat(barsOf(CASES.resolve("signed-size.csv"), "--size-is signed", null)
                        .results())
                .contains(",3.9,100.589743589744,");
        assertThat(barsOf(CASES.resolve("mt5-volume-real.csv"), null, null).results())
                .contains(",2,10.5875,");
        assertThat(barsOf(CASES.resolve("bars-as-input.csv"), "--every 5m", null)
                        .results())
                .endsWith(",150,,\n");
    }

    @Test
    void namingOneElementOfSeveralIsRefusedAndALaterOneIsNeverPassedOver() {
        String paths = "--time trades.0.time --symbol trades.0.product_id --price trades.0.price --size trades.0.size";
        barsOf(CASES.resolve("nested-trades.jsonl"), paths, null).assertRefused(2, "--rows trades");

        String one = "{`time`:`@01`,`price`:1,`fills`:[{`qty`:1}]}";
        Outcome later = live(one, one.replace("}]", "},{`qty`:2}]"), "bars - --every 1m --size fills.0.qty");
        assertThat(later.err()).contains("--rows fills", "1 rejected");
    }

    @Test
    void aPathThatLeadsToNoRowsIsRefusedAndOtherArraysArePointedOut() throws IOException {
        Path file = write("x.json", "{`trades`:{`A`:[{`time`:`@01`,`price`:1}],`B`:[{`time`:`@01`,`price`:2}]}}");
        barsOf(file, null, null).assertRefused(2, "'trades.A'", "--rows PATH");
        barsOf(file, "--rows fills", null).assertRefused(2, "no array of rows at 'fills'");
        Outcome chosen = barsOf(file, "--rows trades.B", null);
        assertThat(bars(chosen)).isEqualTo("x 2/2/2/2 - 1");
        assertThat(chosen.err()).contains("passed over, such as 'trades.A'");
    }

    @Test
    void filesAndMembersThatFollowEachOtherAreOneInstrumentAndThoseThatOverlapAreNot() throws IOException {
        String early = "time,price~@01,1~@03,3";
        assertThat(bars(barsOf(
                        new VendorFiles(dir).zip("z.zip", "b.csv", "time,price~@03,4~@05,5", "a.csv", early),
                        null,
                        null)))
                .isEqualTo("z 1/5/1/5 - 4");

        String two = "A 1/3/1/3 - 2; B 1/3/1/3 - 2";
        assertThat(bars(barsOf(
                        new VendorFiles(dir).zip("z.zip", "A/t.csv", early, "B/t.csv", early), null, "--name '{dir}'")))
                .isEqualTo(two);
        assertThat(bars(follow(
                        "--name '{dir}'", "bars", write("A/t.csv", early), write("B/t.csv", early), "--every 1m")))
                .isEqualTo(two);
    }

    @Test
    void evidenceFarIntoAFileStopsTheRunBeforeItWritesOrStoresAnything() throws IOException {
        Path file = write("x.csv", "time,price,size" + "~@01,1,1".repeat(12_000) + "~@02,1,-1");
        assertThat(bars(barsOf(file, null, "--size-is signed"))).isEqualTo("x 1/1/1/1 12001 12001");
        assertThat(bars(follow("--size-is signed", "bars", file, "--every 1m --dir", dir.resolve("run"))))
                .isEqualTo("x 1/1/1/1 12001 12001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            time,type,price,size~@01,trade,10,1         | @02,quote,9,50 | --where "type = 'trade'"
            time,price,size~@01,10,1                    | @02,9,-1       | --size-is signed
            time,class,price,size~@01,A,10,1            | @02,B,9,1      | --symbol class
            time,bid,ask,price,size~@01,9,11,10,1       | @02,9,11,0,0   | --price mid
            time,papier,price,size~@01,SAP,10,1         | @02,LHA,900,1  | --symbol papier
            time,price,px,size~@01,10,10,1              | @02,9,8,1      | --price COL
            """)
    void onALiveInputALaterRowThatRaisesADoubtIsSetAside(String first, String later, String advice) {
        Path rejects = dir.resolve("rejects.csv");
        assertThat(bars(live(first, later, "bars - --every 1m --rejects", rejects)))
                .isEqualTo("stdin 10/10/10/10 1 1");
        assertThat(rejects)
                .content()
                .hasLineCount(2)
                .contains(advice.replace("\"", "\"\""), text(later).strip());
    }

    @ParameterizedTest
    @CsvSource({"'', ''", "5, --where price>5"})
    void theFirstRowsOfAFeedSettleNoUnitUnlessTheyAreTaken(String price, String options) {
        String first = "time,type,price~1709546400100,ticker," + price;
        assertThat(bars(live(first, "1709546401000000000,match,10", "bars - --every 1m " + options)))
                .isEqualTo("stdin 10/10/10/10 - 1");
    }

    @Test
    void sqlSaysWhatKeepsItFromTheMeaningThatWasAskedFor() throws IOException {
        Word query = new Word("SELECT SUM(n) AS v FROM t");
        Word table = new Word("t=" + write("x.csv", "time,n~@01,5~@02,7"));
        assertThat(run("sql", query, table, "--size-is running").err())
                .contains("--size-is is not used. --size chooses");
        run("sql", query, table, "--size-is running --size n --type n=float64")
                .assertRefused(2, "--type 'n=decimal(38,10)'");
        assertThat(run("sql", query, table, "--size-is running --size n --type 'n=decimal(38,10)'")
                        .results())
                .isEqualTo("v\n2\n");

        Word nested = new Word("t=" + write("x.json", "{`price`:1,`fills`:[" + "{`n`:1},".repeat(11) + "{`n`:1}]}"));
        assertThat(run("sql", new Word("SELECT price FROM t"), nested).err())
                .contains("first ten elements", "--rows", "'fills'");
        assertThat(run("sql", query, nested, "--rows fills").results()).isEqualTo("v\n12\n");
    }

    @Test
    void aSideOfZeroGivesNoMidPriceUnasked() throws IOException {
        Path file = write("x.csv", "time,bid,ask~@01,9,11~@02,0,12~@03,10,12");
        assertThat(bars(barsOf(file, "--price mid", "--zero-side empty"))).isEqualTo("x 10/11/10/11 - 2");
        assertThat(bars(barsOf(file, "--price mid", "--zero-side price"))).isEqualTo("x 10/11/6/11 - 3");
        assertThat(bars(barsOf(file, "--price mid --empty-side keep", "--zero-side empty")))
                .isEqualTo("x 10/11/10/11 - 3");
        assertThat(bars(barsOf(file, "--price bid", "--zero-side empty"))).isEqualTo("x 9/10/9/10 - 2");
        assertThat(bars(barsOf(file, "--price ask", null))).isEqualTo("x 11/12/11/12 - 3");
        assertThat(bars(barsOf(file, "--price mid --where \"bid <> 0\"", null))).isEqualTo("x 10/11/10/11 - 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0E-8,12", "-0.0,12", "0.000000e+00,0"})
    void aZeroInAnySpellingIsDoubtedUnderAnyConditionThatLetsItThrough(String sides) throws IOException {
        Path file = write("x.csv", "time,bid,ask~@01,9,11~@02," + sides + "~@03,10,12");
        assertThat(bars(barsOf(file, "--price mid --where \"ask < 100\"", "--zero-side empty")))
                .isEqualTo("x 10/11/10/11 - 2");
    }

    @Test
    void aCellOfAnotherTypeIsNotTakenForAnEmptyOne() throws IOException {
        Path file = write("x.csv", "time,price,ref" + "~@01,10,7".repeat(300) + "~@02,10.1,X77");
        for (String test : List.of("IS NOT NULL", "IS NULL")) {
            assertThat(run("bars", file, "--every 1m --where \"ref " + test + "\"")
                            .err())
                    .contains("1 rejected", "'X77'", "--type");
        }
        assertThat(bars(barsOf(file, "--where \"ref IS NOT NULL\" --type ref=text(8)", null)))
                .isEqualTo("x 10/10.1/10/10.1 - 301");
    }

    @Test
    void aSecondInstrumentFarIntoASortedFileIsFound() throws IOException {
        Path file = write("x.csv", "time,papier,price" + "~@01,AA,40".repeat(12_000) + "~@01,BB,900");
        assertThat(bars(barsOf(file, null, "--symbol papier")))
                .isEqualTo("AA 40/40/40/40 - 12000; BB 900/900/900/900 - 1");
    }

    @Test
    void oneLargeMoveDoesNotHideATotalOverTheLastDay() throws IOException {
        Path file = write("x.csv", "time,last,volume" + "~@01,1,50000~@01,1,49990".repeat(20) + "~@02,1,50700");
        assertThat(bars(barsOf(file, null, "--size-is none"))).isEqualTo("x 1/1/1/1 - 41");
    }

    @Test
    void liveSnapshotsAreTakenForNoBarsAndTheirTotalsForNoSizes() {
        assertThat(bars(live(
                        "time,last,last_size,open,high,low~@01,10,3,9,14,8", "@02,11,2,9,14,8", "bars - --every 1m")))
                .isEqualTo("stdin 10/11/10/11 5 2");
        assertThat(live("time,last,volume~@01,1,80001", "@02,1,80002~@03,1,80004", "bars - --every 1m")
                        .err())
                .contains("--size-is running", "2 rejected");
        assertThat(live("time,last,volume~@01,1,50000", "@02,1,49998~@03,1,50003", "bars - --every 1m")
                        .err())
                .contains("--size-is none", "1 rejected");
    }

    @Test
    void aLiveTotalIsSetAsideOnceItShows() {
        Outcome outcome = live(
                "time,price,volume~@01,1,80001",
                "@02,1,80002~@03,1,80004~@04,1,80007~@05,1,80009",
                "bars - --every 1m");
        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.err()).contains("--size-is running", "2 rejected");
    }

    @Test
    void aPipeCannotBePutInSequenceAndAPipeOfQuotesMayWaitForTrades() throws IOException {
        Outcome piped = Outcome.fed(
                Files.readString(CASES.resolve("newest-first.json")), "bars - --every 1m --out-of-order 1h");
        piped.assertRefused(2, "'tid'", "Save the rows to a file");

        String quote = "time,bid,ask,last~@01,9,11,";
        Outcome.fed(text(quote), "bars - --every 1m").assertRefused(2, "--price last to wait");
        assertThat(bars(live(quote, "@02,9,11,10", "bars - --every 1m --price last")))
                .isEqualTo("stdin 10/10/10/10 - 1");
    }

    @Test
    void aRowThatTheConditionCannotJudgeIsSetAsideUnlessItFailsAnyway() {
        String first = "time,kind,lot,price~@01,a,1,10";
        String where = "bars - --every 1m --where \"kind = 'a' AND lot > 0\"";
        Outcome outcome = live(first, "@02,b,x,11~@03,a,x,12~@04,a,N/A,13", where);
        assertThat(spell(outcome.out())).isEqualTo("stdin 10/10/10/10 - 1");
        assertThat(outcome.err()).contains("'x' in 'lot'", "1 rejected", "2 rows were passed over");
        assertThat(bars(live(first, "@03,a,x,12", "bars - --every 1m --where \"lot = 'x'\" --type lot=text(8)")))
                .isEqualTo("stdin 12/12/12/12 - 1");
    }

    @Test
    void aConditionTakesLaterNumbersOfAnySize() {
        String command = "bars - --every 1m --where \"venue = 'X' AND price * size > 50000\"";
        Outcome outcome =
                live("time,venue,price,size~@01,X,1,1", "@02,X,0.000001234567,50000000000~@03,X,90000,7000", command);
        assertThat(bars(outcome)).isEqualTo("stdin 0.000001234567/90000/0.000001234567/90000 50000007000 2");
    }

    @Test
    void topRanksWhatTheRowsMean() {
        assertThat(follow("--where \"action = 'T'\"", "top", CASES.resolve("book-events.csv"), "--every 1m")
                        .results())
                .endsWith(",1,XX,3\n");
        assertThat(follow("--size-is running", "top", CASES.resolve("running-volume.csv"), "--every 1m --by turnover")
                        .results())
                .endsWith(",1,XX,57\n");
        assertThat(follow("--price Last", "top", CASES.resolve("bars-as-input.csv"), "--every 5m --by trades")
                        .results())
                .endsWith(",2\n");
    }

    @Test
    void barsOfBarsEqualBarsOfTheirTrades() throws IOException {
        Path minutes = dir.resolve("minutes.csv");
        run("bars", Outcome.EXAMPLE, "--every 1m --out", minutes).results();
        assertThat(bars(run("bars", minutes, "--every 5m --dir", dir.resolve("run"))))
                .isEqualTo(bars(run("bars", Outcome.EXAMPLE, "--every 5m")));
        assertThat(bars(run("bars", dir.resolve("run"), "--every 1h")))
                .isEqualTo(bars(run("bars", Outcome.EXAMPLE, "--every 1h")));
        assertThat(run("top", minutes, "--every 5m --by trades").results())
                .isEqualTo(run("top", Outcome.EXAMPLE, "--every 5m --by trades").results());
        run("bars", minutes, Outcome.EXAMPLE, "--every 5m").assertRefused(2, "other rows are bars");
    }

    @Test
    void quotesThatGiveOneSideAtATimeNeedToBeToldWhatAnEmptySideMeans() {
        Object[] command = {"asof", CASES.resolve("one-sided-trades.csv"), CASES.resolve("one-sided-quotes.csv")};
        assertThat(follow("--empty-side keep", command).results()).endsWith(",1.2002,1.2005\n");
        assertThat(follow("--empty-side clear", command).results()).endsWith("Z,,1.2005\n");
    }

    @Test
    void oneFileOfTradesAndQuotesServesAsBoth() throws IOException {
        Path both = write("x.csv", "time,type,price,size,bid,ask~@01,Quote,,,9,11~@02,Trade,10,1,,~@03,Trade,11,1,,");
        assertThat(run("asof", both, both).results()).endsWith(text("@02,x,10,1,@01,9,11~@03,x,11,1,@01,9,11"));

        Path nested = write(
                "x.json",
                "{`symbol`:`A`,`quotes`:[{`time`:`@01`,`bid`:9,`ask`:11}],`trades`:[{`time`:`@02`,`price`:10,`size`:1}]}");
        assertThat(run("asof", nested, nested, "--rows trades --quote-rows quotes")
                        .results())
                .endsWith(text("@02,A,10,1,@01,9,11"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            signed-size.csv                | --size-is signed             | SUM(amount)             | 3.9
            running-volume.csv             | --size-is running            | SUM(volume)             | 5
            nested-trades.jsonl            | --rows events.trades         | SUM(size)               | 37
            share-classes.csv              | --symbol SYM_ROOT,SYM_SUFFIX | MAX(symbol)             | XYZ.B
            contracts.zip                  | --name '{file}'              | MAX(symbol)             | xx_202412
            one-sided-quotes.csv           | --empty-side keep            | COUNT("<BID>")          | 3
            unit-from-other-messages.jsonl | --where "subject = 'match'"  | SUM("data.size")        | 2
            """)
    void sqlTakesTheSameOptions(String file, String options, String value, String expected) {
        Word query = new Word("SELECT " + value + " AS v FROM t");
        assertThat(run("sql", query, new Word("t=" + CASES.resolve(file)), options)
                        .results())
                .isEqualTo("v\n" + expected + "\n");
    }

    @Test
    void aJobFileHasAKeyForEachOption() throws IOException {
        write(
                "x.json",
                "{`root`:`A`,`class`:`B`,`kind`:`t`,`fills`:[{`time`:`@01`,`n`:2,`size`:-3},{`time`:`@01`,`n`:1,`size`:-4}]}~{`kind`:`q`,`fills`:[{`time`:`soon`}]}");
        Path job = Files.writeString(dir.resolve("job.yaml"), """
                sources:
                  t: {from: x.json, rows: fills, symbol: [root, class], size_is: signed, sequence: n, where: "kind = 't'"}
                queries:
                  q: {sql: "SELECT symbol, size FROM t"}
                """);
        assertThat(run("run", job).results()).isEqualTo("symbol,size\nA.B,4\nA.B,3\n");
    }
}
