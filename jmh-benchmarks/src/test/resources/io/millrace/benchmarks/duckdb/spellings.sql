-- casts, equality and trailing commas
SELECT ts, price::DOUBLE * 2, (size + 1)::TEXT, -size::DECIMAL(9, 1), FROM t WHERE symbol == 'A' AND size IN (100, -300,)

-- intervals in words
SELECT ts + INTERVAL '1 hour 30 minutes', ts - INTERVAL '1.5 seconds', ts + INTERVAL 250 MILLISECONDS, ts + INTERVAL '1 year 2 months',
       ts + INTERVAL '01:02:03', ts + INTERVAL (size) MICROSECOND, ts + '2 weeks'::INTERVAL
FROM t

-- GROUP BY ALL
SELECT MAX(size) + 1, LOWER(symbol), 7, COUNT(*) FROM t GROUP BY ALL

-- ORDER BY ALL and EXCLUDE
SELECT * EXCLUDE (ts) FROM (SELECT size, ts, symbol FROM t) ORDER BY ALL DESC LIMIT 2

-- buckets count from DuckDB's origin
SELECT time_bucket(INTERVAL '7 seconds', ts), symbol, SUM(size) FROM t GROUP BY ALL

-- buckets with an offset
SELECT time_bucket(INTERVAL '2 seconds', ts, INTERVAL '500 ms') AS b, COUNT(*) FILTER (WHERE size > 0) FROM t GROUP BY b

-- buckets with an origin
SELECT time_bucket('11 days', ts, TIMESTAMP '2024-03-01 00:00:03') AS b, COUNT(*) FROM t GROUP BY b

-- buckets of months
SELECT time_bucket(INTERVAL '7 months', ts), time_bucket(INTERVAL '3 months', ts), COUNT(*) FROM t GROUP BY 1, 2

-- an as-of join with its match in ON
SELECT a.ts, b.ts, b.price FROM t a ASOF LEFT JOIN t b ON a.symbol = b.symbol AND a.ts > b.ts

-- an as-of join that looks ahead, with no key
SELECT a.ts, b.ts FROM t a ASOF JOIN t b ON a.ts < b.ts

-- an as-of join with USING
SELECT symbol, ts, size, bought FROM t ASOF LEFT JOIN (SELECT ts, symbol, size AS bought FROM t WHERE size > 0) q USING (symbol, ts)
