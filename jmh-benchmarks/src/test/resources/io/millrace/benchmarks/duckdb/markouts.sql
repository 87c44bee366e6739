-- markouts at three horizons
SELECT t.id, a.ts, (a.bid + a.ask) * 0.5 - t.price, b.ts, (b.bid + b.ask) * 0.5 - t.price, c.ts, (c.bid + c.ask) * 0.5 - t.price FROM trades t
LEFT ASOF JOIN quotes a MATCH_CONDITION t.ts - INTERVAL '1' SECOND >= a.ts ON t.symbol = a.symbol
LEFT ASOF JOIN quotes b MATCH_CONDITION t.ts + INTERVAL '5' SECOND >= b.ts ON t.symbol = b.symbol
LEFT ASOF JOIN quotes c MATCH_CONDITION t.ts + INTERVAL '30' SECOND >= c.ts ON t.symbol = c.symbol
-- DuckDB
WITH q AS (FROM quotes QUALIFY n = max(n) OVER (PARTITION BY symbol, ts))
SELECT t.id, a.ts, (a.bid + a.ask) * 0.5 - t.price, b.ts, (b.bid + b.ask) * 0.5 - t.price, c.ts, (c.bid + c.ask) * 0.5 - t.price FROM trades t
ASOF LEFT JOIN q a ON t.symbol = a.symbol AND t.ts - INTERVAL 1 SECOND >= a.ts
ASOF LEFT JOIN q b ON t.symbol = b.symbol AND t.ts + INTERVAL 5 SECOND >= b.ts
ASOF LEFT JOIN q c ON t.symbol = c.symbol AND t.ts + INTERVAL 30 SECOND >= c.ts

-- the first quote at or after each trade
SELECT t.id, q.ts, q.bid FROM trades t LEFT ASOF JOIN quotes q MATCH_CONDITION t.ts <= q.ts ON t.symbol = q.symbol
-- DuckDB
SELECT t.id, q.ts, q.bid
FROM trades t ASOF LEFT JOIN (FROM quotes QUALIFY n = min(n) OVER (PARTITION BY symbol, ts)) q ON t.symbol = q.symbol AND t.ts <= q.ts

-- the first trade over a minute later, in many symbols
SELECT a.symbol, a.id, b.id FROM options a ASOF JOIN options b MATCH_CONDITION a.ts + INTERVAL '1' MINUTE < b.ts ON a.symbol = b.symbol
-- DuckDB
SELECT a.symbol, a.id, b.id
FROM options a ASOF JOIN (FROM options QUALIFY n = min(n) OVER (PARTITION BY symbol, ts)) b ON a.symbol = b.symbol AND a.ts + INTERVAL 1 MINUTE < b.ts
