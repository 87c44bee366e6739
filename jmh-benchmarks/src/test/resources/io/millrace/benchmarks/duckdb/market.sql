-- exact arithmetic
SELECT ts, price * amount, price + amount, price - 25000.5, -amount FROM coinbase

-- quotients and remainders
SELECT ts, id, price / size, MOD(size, 700) FROM options WHERE size > 0

-- AND, OR, NOT, IN and BETWEEN
SELECT ts, symbol, id FROM options
WHERE (price BETWEEN 0.1 AND 0.5 OR size IN (100, 300, 5000)) AND NOT symbol IN ('BVMFL13', 'PETRL9') AND id <> 20

-- LIKE
SELECT ts, symbol FROM options WHERE symbol LIKE 'PETR_1%' OR (symbol LIKE '%5' AND symbol NOT LIKE '%A%')

-- CASE
SELECT ts, CASE side WHEN 'buy' THEN amount ELSE -amount END,
       CASE WHEN amount >= 1 THEN 'block' WHEN amount >= 0.01 THEN 'round lot' END
FROM coinbase

-- nulls
SELECT ts, NULLIF(side, 'buy'), COALESCE(NULLIF(side, 'sell'), 'none'), NULLIF(side, 'buy') IS NULL,
       NULLIF(side, 'buy') = 'sell' OR amount > 0.1
FROM coinbase

-- casts
SELECT ts, CAST(size AS DECIMAL(14, 2)), CAST(price AS DOUBLE), CAST(id AS VARCHAR(12)), CAST(price * 100 AS BIGINT) FROM options

-- functions of numbers
SELECT ts, ABS(price - 25750), FLOOR(price), CEIL(price), ROUND(amount, 3), SIGN(price - 25750), GREATEST(amount, 0.01), LEAST(price, 25750)
FROM coinbase

-- functions of floats
SELECT id, SQRT(amount), LN(amount), LOG10(amount), POWER(amount, 1.5), EXP(-amount / 1000) FROM xrp

-- functions of text
SELECT ts, LOWER(symbol), UPPER(LOWER(symbol)) || '.SA', SUBSTRING(symbol FROM 1 FOR 4), CHAR_LENGTH(symbol), POSITION('L' IN symbol),
       TRIM(LEADING 'P' FROM symbol), REPLACE(symbol, 'PETR', 'p')
FROM options WHERE size >= 5000

-- functions of time
SELECT id, ts + INTERVAL '90' MINUTE, EXTRACT(HOUR FROM ts), EXTRACT(DAY FROM ts), FLOOR(ts TO MINUTE)
FROM xrp WHERE ts >= TIMESTAMP '2019-10-12 06:30:00'
-- DuckDB
SELECT id, ts + INTERVAL '90' MINUTE, hour(ts), day(ts), date_trunc('minute', ts) FROM xrp WHERE ts >= TIMESTAMP '2019-10-12 06:30:00'

-- bars
SELECT window_start, symbol, FIRST_VALUE(price), MAX(price), MIN(price), LAST_VALUE(price), SUM(size), COUNT(*), VWAP(price, size)
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol
-- DuckDB
SELECT window_start, symbol, arg_min(price, n), max(price), min(price), arg_max(price, n), sum(size), count(*), sum(price * size) / sum(size)
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol

-- averages and spreads
SELECT window_end, side, AVG(price), AVG(amount), VAR_SAMP(amount), VAR_POP(amount), STDDEV_SAMP(amount), STDDEV_POP(amount), SUM(amount)
FROM TABLE(TUMBLE(TABLE xrp, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end, side

-- distinct values and quantiles
SELECT window_start, COUNT(DISTINCT symbol), COUNT(NULLIF(size, 100)), MEDIAN(price), QUANTILE_DISC(size, 0.75)
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY window_start, window_end
-- DuckDB
SELECT window_start, count(DISTINCT symbol), count(nullif(size, 100)), quantile_disc(price, 0.5), quantile_disc(size, 0.75)
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY window_start, window_end

-- FILTER and HAVING
SELECT window_start, SUM(amount) FILTER (WHERE side = 'buy'), COUNT(*) FILTER (WHERE amount > 1), MAX(price) FILTER (WHERE amount > 1)
FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '30' SECOND)) GROUP BY window_start, window_end HAVING COUNT(*) > 30

-- windows with an offset and a computed key
SELECT window_start, window_end, SUBSTRING(symbol FROM 1 FOR 4), SUM(price * size), MIN(symbol), MAX(ts)
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '1' HOUR, INTERVAL '20' MINUTE))
WHERE size >= 1000 GROUP BY window_start, window_end, SUBSTRING(symbol FROM 1 FOR 4)

-- sliding windows
SELECT window_start, window_end, side, SUM(amount), MAX(price) - MIN(price), COUNT(DISTINCT price)
FROM TABLE(HOP(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '5' MINUTE)) GROUP BY window_start, window_end, side

-- sliding windows that are no whole number of slides
SELECT window_start, COUNT(*), AVG(price)
FROM TABLE(HOP(TABLE xrp, DESCRIPTOR(ts), INTERVAL '20' MINUTE, INTERVAL '50' MINUTE)) GROUP BY window_start, window_end

-- sessions
SELECT symbol, window_start, window_end, COUNT(*), SUM(size)
FROM TABLE(SESSION(TABLE options PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '5' MINUTE)) GROUP BY symbol, window_start, window_end

-- sessions with WHERE and HAVING
SELECT side, window_start, window_end, MAX(amount)
FROM TABLE(SESSION(TABLE coinbase PARTITION BY side, DESCRIPTOR(ts), INTERVAL '2' SECOND))
WHERE amount > 0.01 GROUP BY side, window_start, window_end HAVING COUNT(*) > 1

-- an aggregate of each window's results
SELECT window_end, COUNT(*), MAX(volume)
FROM (SELECT window_end, symbol, SUM(size) AS volume
      FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '5' MINUTE)) GROUP BY window_start, window_end, symbol)
GROUP BY window_end

-- the top five, with ties by key
SELECT window_start, symbol, SUM(size) AS volume, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY SUM(size) DESC) AS place
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol QUALIFY place <= 5
-- DuckDB
SELECT window_start, symbol, sum(size) AS volume, row_number() OVER (PARTITION BY window_start ORDER BY sum(size) DESC, symbol) AS place
FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol QUALIFY place <= 5

-- the lowest three of sliding windows, in a subquery
SELECT window_end, symbol, low, place
FROM (SELECT window_end, symbol, low, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY low, symbol DESC) AS place
      FROM (SELECT window_start, window_end, symbol, MIN(price) AS low
            FROM TABLE(HOP(TABLE options, DESCRIPTOR(ts), INTERVAL '10' MINUTE, INTERVAL '30' MINUTE)) GROUP BY window_start, window_end, symbol))
WHERE place <= 3

-- GROUP BY without a window
SELECT symbol, COUNT(*), SUM(price * size), AVG(size), MAX(ts), COUNT(DISTINCT price), SUM(size) FILTER (WHERE price > 1)
FROM options GROUP BY symbol HAVING COUNT(*) > 1

-- aggregates of all rows
SELECT COUNT(*), SUM(amount), MIN(ts), STDDEV_POP(amount) FROM coinbase

-- aggregates of no rows
SELECT COUNT(*), SUM(amount) FROM coinbase WHERE price < 0

-- DISTINCT
SELECT DISTINCT SUBSTRING(symbol FROM 1 FOR 4), size >= 1000 FROM options

-- the fills of each instant
SELECT ts, side, COUNT(*), SUM(amount) FROM coinbase GROUP BY ts, side

-- the busiest of the day
SELECT symbol, SUM(size) FROM options GROUP BY symbol QUALIFY ROW_NUMBER() OVER (ORDER BY SUM(size) DESC, symbol) <= 10

-- OVER ROWS, with a named window
SELECT symbol, id, AVG(price) OVER w, MAX(price) OVER w, SUM(size) OVER w, COUNT(*) OVER w, FIRST_VALUE(price) OVER w
FROM options WINDOW w AS (PARTITION BY symbol ORDER BY ts ROWS 19 PRECEDING)
-- DuckDB
SELECT symbol, id, avg(price) OVER w, max(price) OVER w, sum(size) OVER w, count(*) OVER w, first_value(price) OVER w
FROM options WINDOW w AS (PARTITION BY symbol ORDER BY n ROWS 19 PRECEDING)

-- OVER RANGE
SELECT ts, price, VWAP(price, amount) OVER w, MIN(price) OVER w
FROM coinbase WINDOW w AS (PARTITION BY symbol ORDER BY ts RANGE BETWEEN INTERVAL '5' MINUTE PRECEDING AND CURRENT ROW)
-- DuckDB
SELECT ts, price, sum(price * amount) OVER w / sum(amount) OVER w, min(price) OVER w
FROM coinbase WINDOW w AS (PARTITION BY symbol ORDER BY ts RANGE BETWEEN INTERVAL '5' MINUTE PRECEDING AND CURRENT ROW)

-- running totals by rows and by range
SELECT id, SUM(price) OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING), SUM(price) OVER (ORDER BY ts) FROM xrp
-- DuckDB
SELECT id, sum(price) OVER (ORDER BY n ROWS UNBOUNDED PRECEDING), sum(price) OVER (ORDER BY ts) FROM xrp

-- several partitions in one SELECT
SELECT symbol, id, SUM(size) OVER (PARTITION BY symbol ORDER BY ts RANGE INTERVAL '1' MINUTE PRECEDING),
       SUM(price * size) OVER (PARTITION BY SUBSTRING(symbol FROM 1 FOR 4) ORDER BY ts RANGE INTERVAL '10' SECOND PRECEDING),
       COUNT(*) OVER (ORDER BY ts RANGE CURRENT ROW)
FROM options

-- LAG
SELECT symbol, id, price - LAG(price) OVER w, LAG(ts, 3) OVER w, LAG(NULLIF(size, 100), 2, -1) OVER w
FROM options WINDOW w AS (PARTITION BY symbol ORDER BY ts)
-- DuckDB
SELECT symbol, id, price - lag(price) OVER w, lag(ts, 3) OVER w, lag(nullif(size, 100), 2, -1) OVER w
FROM options WINDOW w AS (PARTITION BY symbol ORDER BY n)

-- LAG and a moving average of bars
SELECT window_start, side, MAX(price) - LAG(MAX(price)) OVER (PARTITION BY side ORDER BY window_start),
       AVG(SUM(amount)) OVER (PARTITION BY side ORDER BY window_end RANGE INTERVAL '4' MINUTE PRECEDING)
FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side

-- the top of each window's changes
SELECT window_end, symbol, growth
FROM (SELECT window_end, symbol, SUM(size) - LAG(SUM(size), 1, 0) OVER (PARTITION BY symbol ORDER BY window_end) AS growth
      FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '30' MINUTE)) GROUP BY window_start, window_end, symbol)
QUALIFY ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY growth DESC, symbol) <= 3

-- a window after OVER
WITH moves AS (SELECT ts, price - MIN(price) OVER (ORDER BY ts RANGE INTERVAL '10' SECOND PRECEDING) AS rise FROM coinbase)
SELECT window_start, MAX(rise) FROM TABLE(TUMBLE(TABLE moves, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end

-- each symbol's first trade
SELECT ts, symbol, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY ts) AS nth FROM options) WHERE nth = 1
-- DuckDB
SELECT min(ts), symbol, arg_min(id, n) FROM options GROUP BY symbol

-- the first three at each price
SELECT id, price FROM xrp QUALIFY ROW_NUMBER() OVER (PARTITION BY side, price ORDER BY ts) <= 3
-- DuckDB
SELECT id, price FROM xrp QUALIFY row_number() OVER (PARTITION BY side, price ORDER BY n) <= 3

-- the first trade of each instant
SELECT id FROM trades QUALIFY ROW_NUMBER() OVER (PARTITION BY symbol, ts ORDER BY ts) = 1
-- DuckDB
SELECT arg_min(id, n) FROM trades GROUP BY symbol, ts

-- trades against quotes
SELECT t.id, q.ts, t.price - (q.bid + q.ask) * 0.5
FROM trades t LEFT ASOF JOIN quotes q MATCH_CONDITION t.ts >= q.ts ON t.symbol = q.symbol
-- DuckDB
SELECT t.id, q.ts, t.price - (q.bid + q.ask) * 0.5
FROM trades t ASOF LEFT JOIN (FROM quotes QUALIFY n = max(n) OVER (PARTITION BY symbol, ts)) q ON t.symbol = q.symbol AND t.ts >= q.ts

-- the last earlier trade at the same price
SELECT a.symbol, a.id, b.id FROM options a ASOF JOIN options b MATCH_CONDITION a.ts > b.ts ON a.symbol = b.symbol AND a.price = b.price
-- DuckDB
SELECT a.symbol, a.id, b.id
FROM options a ASOF JOIN (FROM options QUALIFY n = max(n) OVER (PARTITION BY symbol, price, ts)) b
ON a.symbol = b.symbol AND a.price = b.price AND a.ts > b.ts

-- trades against the last bar
WITH bars AS (SELECT window_end, side, MAX(price) AS high
              FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side)
SELECT c.ts, c.price, b.high FROM coinbase c ASOF JOIN bars b MATCH_CONDITION c.ts >= b.window_end ON c.side = b.side WHERE c.price > b.high
-- DuckDB
WITH bars AS (SELECT window_end, side, max(price) AS high
              FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side)
SELECT c.ts, c.price, b.high FROM coinbase c ASOF JOIN bars b ON c.side = b.side AND c.ts >= b.window_end WHERE c.price > b.high

-- an interval join on keys of different scales
SELECT t.id, q.ts, q.bid FROM trades t JOIN quotes q
ON t.price = q.ask AND q.ts BETWEEN t.ts - INTERVAL '0.005' SECOND AND t.ts WHERE t.qty >= 0.5

-- an interval join in WHERE, with strict bounds
SELECT a.symbol, a.id, b.id FROM options a, options b
WHERE a.symbol = b.symbol AND b.ts > a.ts AND b.ts < a.ts + INTERVAL '2' SECOND AND b.price > a.price

-- a left interval join with a further condition
SELECT a.symbol, a.id, b.id, b.symbol FROM options a LEFT JOIN options b
ON a.symbol = b.symbol AND b.ts BETWEEN a.ts + INTERVAL '1' SECOND AND a.ts + INTERVAL '5' SECOND AND b.size > a.size AND a.price < 1

-- an interval join without a key
SELECT a.ts, b.ts, b.price - a.price FROM coinbase a JOIN coinbase b
ON a.ts - INTERVAL '1' SECOND <= b.ts AND b.ts <= a.ts + INTERVAL '1' SECOND AND a.side <> b.side AND a.amount > 0.1

-- null keys
SELECT a.ts, a.amount, b.amount FROM coinbase a LEFT JOIN coinbase b ON NULLIF(a.side, 'buy') = NULLIF(b.side, 'buy') AND a.ts = b.ts

-- a join of windows
WITH flows AS (SELECT window_start, window_end, side, SUM(amount) AS volume
               FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY window_start, window_end, side)
SELECT b.window_start, b.volume, s.volume FROM (SELECT * FROM flows WHERE side = 'buy') b
LEFT JOIN flows s ON b.window_start = s.window_start AND b.window_end = s.window_end AND s.side = 'sell'

-- each window with the one before
WITH bars AS (SELECT window_start, window_end, symbol, SUM(size) AS volume
              FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '5' MINUTE)) GROUP BY window_start, window_end, symbol)
SELECT a.window_start, a.symbol, a.volume - b.volume FROM bars a JOIN bars b ON a.symbol = b.symbol AND a.window_start = b.window_end

-- a window after a join
WITH pairs AS (SELECT a.ts, b.amount FROM coinbase a JOIN coinbase b ON a.side = b.side AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND)
SELECT window_start, COUNT(*), SUM(amount) FROM TABLE(TUMBLE(TABLE pairs, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end

-- UNION ALL
SELECT ts, symbol, price FROM coinbase WHERE amount > 0.5 UNION ALL SELECT ts, side, price FROM xrp WHERE amount > 5000

-- a window after UNION ALL
WITH prices AS (SELECT ts, 'trade' AS origin, price FROM trades UNION ALL SELECT ts, 'bid', bid FROM quotes)
SELECT window_start, origin, COUNT(*), MAX(price)
FROM TABLE(TUMBLE(TABLE prices, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end, origin

-- each trade with the window that it lies in
WITH bars AS (SELECT window_start, window_end, side, AVG(price) AS mean, COUNT(*) AS fills
              FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side)
SELECT c.ts, c.price, b.fills, b.mean FROM coinbase c JOIN bars b ON c.side = b.side AND c.ts >= b.window_start AND c.ts < b.window_end

-- the top of joined windows, with USING
WITH volumes AS (SELECT window_end, symbol, SUM(size) AS volume
                 FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY window_start, window_end, symbol),
     highs AS (SELECT window_end, symbol, MAX(price) AS high
               FROM TABLE(TUMBLE(TABLE options, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY window_start, window_end, symbol)
SELECT window_end, symbol, volume, high FROM (SELECT * FROM volumes JOIN highs USING (window_end, symbol))
QUALIFY ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY volume * high DESC, symbol) <= 2

-- a join of sessions
WITH visits AS (SELECT side, window_start, window_end, COUNT(*) AS fills
                FROM TABLE(SESSION(TABLE coinbase PARTITION BY side, DESCRIPTOR(ts), INTERVAL '3' SECOND)) GROUP BY side, window_start, window_end)
SELECT a.side, a.window_start, a.fills, b.fills FROM visits a JOIN visits b ON a.window_start = b.window_start AND a.window_end = b.window_end

-- OVER after a join
SELECT a.symbol, a.id, b.id, SUM(b.size) OVER (PARTITION BY a.symbol ORDER BY a.ts RANGE INTERVAL '1' MINUTE PRECEDING)
FROM options a JOIN options b ON a.symbol = b.symbol AND b.ts BETWEEN a.ts + INTERVAL '1' SECOND AND a.ts + INTERVAL '3' SECOND

-- correlation, covariance and beta in windows
SELECT window_start, CORR(bid, ask), COVAR_SAMP(bid, ask), COVAR_POP(bid, ask), REGR_SLOPE(ask, bid)
FROM TABLE(TUMBLE(TABLE quotes, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end HAVING COUNT(*) > 1

-- a rolling correlation and beta of one side's returns on the other's
WITH returns AS (SELECT window_end, side, LN(AVG(price) / LAG(AVG(price)) OVER (PARTITION BY side ORDER BY window_end)) * 10000 AS bps
                 FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side)
SELECT * FROM (
  SELECT b.window_end, CORR(b.bps, s.bps) OVER w, REGR_SLOPE(b.bps, s.bps) OVER w, COUNT(b.bps) OVER w AS pairs
  FROM returns b JOIN returns s ON b.window_end = s.window_end AND b.side = 'buy' AND s.side = 'sell'
  WINDOW w AS (ORDER BY b.window_end ROWS 19 PRECEDING))
WHERE pairs > 2

-- EMA
SELECT symbol, id, EMA(price, 0.1) OVER (PARTITION BY symbol ORDER BY ts) FROM options
-- DuckDB
SELECT symbol, unnest(list(id ORDER BY n)),
       unnest(list_transform(range(1, count(*) + 1), lambda i: list_reduce(list(price::DOUBLE ORDER BY n)[1:i], lambda mean, x: 0.1 * x + 0.9 * mean)))
FROM options GROUP BY symbol

-- count bars
SELECT symbol, window_start, FIRST_VALUE(price), MAX(price), SUM(size)
FROM TABLE(COUNT_BARS(TABLE options PARTITION BY symbol, DESCRIPTOR(ts), 7)) GROUP BY window_start, window_end, symbol
-- DuckDB
SELECT symbol, min(ts), arg_min(price, n), max(price), sum(size)
FROM (SELECT *, (row_number() OVER (PARTITION BY symbol ORDER BY n) - 1) // 7 AS bar FROM options) GROUP BY symbol, bar

-- filled windows
SELECT window_start, LAST_VALUE(price), COUNT(*)
FROM TABLE(TUMBLE(TABLE xrp, DESCRIPTOR(ts), INTERVAL '1' MINUTE, FILL => TRUE)) GROUP BY window_start, window_end
-- DuckDB
WITH bars AS (SELECT date_trunc('minute', ts) AS start, arg_max(price, n) AS last, count(*) AS fills FROM xrp GROUP BY 1),
     minutes AS (SELECT unnest(generate_series(min(start), max(start), INTERVAL 1 MINUTE)) AS start FROM bars)
SELECT m.start, last, if(m.start = b.start, fills, 0) FROM minutes m ASOF JOIN bars b ON m.start >= b.start

-- TWAP in windows
SELECT window_start, side, TWAP(price) FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, side
-- DuckDB
SELECT start, side, sum(price * held)::DOUBLE / sum(held)
FROM (SELECT date_trunc('minute', ts) AS start, side, price,
             epoch_us(lead(ts, 1, start + INTERVAL 1 MINUTE) OVER (PARTITION BY side, start ORDER BY n)) - epoch_us(ts) AS held FROM coinbase)
GROUP BY start, side

-- weeks from Monday, closed on the right
SELECT window_start, window_end, SUM(price)
FROM TABLE(TUMBLE(TABLE xrp, DESCRIPTOR(ts), INTERVAL '1' WEEK, CLOSED => 'right')) GROUP BY window_start, window_end
-- DuckDB
SELECT date_trunc('week', ts - INTERVAL 1 MICROSECOND)::TIMESTAMP AS start, start + INTERVAL 7 DAY, sum(price) FROM xrp GROUP BY start
