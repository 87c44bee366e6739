package io.millrace.cli.option;

import java.util.List;

/** The options that give a job, in the groups that commands share. A job file has a key for each that {@code sql} takes. */
public final class JobOptions {
    /** Which windows {@code bars} and {@code top} make. */
    public static final List<Option> WINDOWS = Option.table("""
            --every DURATION    The size of a window, as in 250ms, 10s, 1m, 4h, 1d, 1w (from Monday) or 1mo; or session, for each trading day of --calendar.
            --slide DURATION    Start a window this often, so that they overlap, as in --every 1m --slide 10s.
            --offset DURATION   Shift the windows, as in --every 1h --offset 30m, or --every 1d --offset -7h.
            --fill              Also write a symbol's empty windows, flat at the previous close.
            --closed left|right  Whether a row on a bound belongs to the window that starts there (the default), or to the one that ends.
            --gap DURATION      For bars, in place of --every: sessions that end after this silence, as in 30s.
            --every-trades N    For bars, in place of --every: close a window at this many trades, as in 500.
            --every-volume N    The same, at this sum of sizes, as in 10000 or 2.5.
            --every-turnover N  The same, at this sum of price times size, as in 1000000.
            """);

    public static final Option CALENDAR = new Option(
            "calendar",
            "FILE",
            "YAML with a market's zone, days and hours. Windows start at each open and are cut at each close, and other rows are filtered.");

    /** How rows replace and cancel each other. */
    public static final List<Option> CORRECTIONS = Option.table("""
            --id COL                   A row with an id that its symbol has had replaces the earlier one, so a repeated trade counts once.
            --cancel CONDITION         A row that meets this SQL condition removes the earlier one of its id, as in "action = 'bust'".
            --correct-within DURATION  How long a row can be corrected, as in 8h. A live input needs it, and its results get the column kind.
            """);

    /** When a window is written again. */
    public static final List<Option> REVISIONS = Option.table("""
            --allowed-lateness DURATION  Keep a closed window this long, as in 1m, and write it again for each row that comes meanwhile. Adds the column kind.
            --early DURATION             Also write the open windows that have changed, this often by the machine's clock, as in 1s. Adds the column kind.
            """);

    /** Which event times count. */
    public static final List<Option> RANGE = Option.table("""
            --since TIME  Take only rows of this event time or later, as in 2025-01-06 or 2025-01-06T09:30 (in --zone).
            --until TIME  Take only rows before this event time. A join's other side is read as far beyond as it needs.
            """);

    public static final Option FOLLOW = new Option(
            "follow",
            "",
            "Go on reading files as they grow or are rotated, new files as they appear in a folder, and a run as it journals.");

    /** Which rows count, and their time. */
    public static final List<Option> SOURCE = Option.table("""
            --out-of-order DURATION            How far a row may lag the newest (default: files are a batch, in any order; pipes get 1s).
            --idle DURATION                    Once a pipe has been quiet this long, as in 5s, let its time run on, so that results leave.
            --max-ahead DURATION|off           Set aside rows this far ahead of the machine's clock (default: 1d for pipes, off for files).
            --clock event|ingest               A row's time: that in its time column (the default), or that of its arrival.
            --strict                           Stop at the first unreadable row.
            --where CONDITION                  Take only the rows that meet this SQL condition, as in "size >= 100". It sees all of the input's columns.
            """);

    /** How rows are read, where an input does not show that itself. */
    public static final List<Option> READING = Option.table("""
            --time COL[,COL]                   The time column, or a date and a time column. In sql also TABLE=COL, or TABLE=none for no time.
            --symbol COL[,COL]                 The symbol column, or several to be joined.
            --price COL|bid|ask|mid            The price column, or the price to take of quotes.
            --size COL                         The size column.
            --size-is signed|net|running|none  Sizes have the side as their sign, are summed with their signs, are a running total, or are none.
            --bid COL                          The quotes' bid column.
            --ask COL                          The quotes' ask column.
            --empty-side keep|clear            A quote's empty bid or ask is unchanged, or is gone.
            --zero-side empty|price            A bid or an ask of 0 stands for an empty cell, or is a price.
            --close COL                        Each row is a bar, and this column is its close.
            --sequence COL                     The column that orders a file's rows of equal time.
            --rows PATH                        The keys that lead to the arrays of rows in JSON, as in events.trades.
            --columns a,b,_,c                  Name the leading columns of an input without a header; _ skips one.
            --time-format FORMAT               s, ms, us or ns for numbers, or a pattern such as 'dd/MM/yyyy HH:mm:ss'.
            --date DATE                        Times are of this day, as in 2013-10-07.
            --date-order dmy|mdy|ymd           How to read 01/02/2024, where no date in the input settles it.
            --decimal point|comma              The decimal mark, where no number in the input settles 1.234 or 1,234.
            --input-zone ZONE                  The zone of times without an offset (default: --zone).
            --name SYMBOL                      The symbol of an input with no symbol column (default: the file's name). '{file}' and '{dir}' name each file or member of a zip.
            --price-factor FACTOR              Multiply each price by this, as in 0.0001.
            --type COL=TYPE                    A column's type, as in 'price=decimal(18,4)' or 'symbol=text(32)'.
            """);

    /** For the quotes alone. */
    public static final List<Option> QUOTES = Option.table("""
            --quote-time COL[,COL]    For the quotes, in place of --time.
            --quote-symbol COL[,COL]  For the quotes, in place of --symbol.
            --quote-columns a,b,_,c   For the quotes, in place of --columns.
            --quote-rows PATH         For the quotes, in place of --rows.
            """);

    /** Where results go, and the rows that count in none. */
    public static final List<Option> OUTPUT = Option.table("""
            --out FILE                Write to x.csv, x.csv.gz, x.parquet, 'x/{date}.csv', kafka://HOST:PORT/TOPIC or chronicle://PATH.
            --format FORMAT           csv, jsonl, parquet or table. Default: by --out, a table on a terminal, else CSV.
            --late FILE               Write rows that were too late, too far ahead or cancels of unknown ids here, as CSV with the reason.
            --rejects FILE            Write unreadable rows here, as CSV.
            """);

    /** The zone, and what a run stores. */
    public static final List<Option> STORAGE = Option.table("""
            --zone ZONE                  The zone whose local time aligns windows and spells the output, as in Asia/Kolkata (default: that of --calendar, or UTC).
            --dir DIR                    Journal the input and checkpoint the state here, so that the job can resume and be replayed.
            --checkpoint-every DURATION  The time between checkpoints; with 0s, only at the start and the stop (default: 10s).
            --sync                       Force input to disk before it counts, so that a power loss costs none.
            --retain AGE|SIZE            Delete journal files beyond this, as in 7d or 10g, once no checkpoint needs them (default: keep all).
            --savepoint PATH             Begin a new --dir from this savepoint: its state, and its places in the inputs.
            --upgrade                    Let a changed job take over --dir. What is unchanged goes on; the rest is rebuilt from the journal, into new outputs.
            --warm-up DIR                Begin a new --dir with the state that this earlier run's rows give, and write none of their results. Repeat it, oldest first.
            --warm-until TIME            After the warm-up, let time move on to this, so that the windows which end by then are not written either.
            --backup URL                 Copy each checkpoint and the growing journal to s3://BUCKET/PREFIX or a folder, for 'millrace restore'.
            --standby                    While another run has --dir, follow its journal, and take over its inputs and outputs when it ends.
            """);

    /** How a job runs, or a replay. */
    public static final List<Option> EXECUTION = Option.table("""
            --workers N              Worker threads; 0 works on the reading thread (default: 1, unless parsing needs the core).
            --cpus LIST              Pin the workers to these processors, as in 2-5 (default: where a core is spare).
            --wait spin|yield|sleep  How an idle worker waits.
            --memory SIZE            The most memory for state, as in 4g (default: half of the machine's).
            --state memory|rocksdb   Keep state in memory, or on disk with --memory as its cache (default: memory).
            --http [HOST:]PORT       Serve a status page, /metrics, /health and /state while the job runs; on loopback unless a host is given. Port 0 picks a free one.
            --kafka-config FILE      Properties for Kafka's clients, such as security settings. They are never shown or stored.
            --kafka-append           Resume though the output topic lacks the results so far, or holds others, and write on.
            """);

    public static final Option QUOTIENTS = new Option(
            "quotient_decimals",
            "N",
            "Give AVG and quotients as decimals rounded to N places, and not as doubles. A --dir keeps what it began with.");

    public static final Option EXPLAIN = new Option(
            "explain",
            "",
            "Print each operator with its key, state and thread, or with --upgrade what would be kept, rebuilt and dropped, and run nothing.");

    private JobOptions() {}
}
