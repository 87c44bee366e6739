-- projection
SELECT id, auction, channel, ts, CAST(price * 1.075 AS DECIMAL(18, 3)) AS `with premium` FROM bid

-- filter
SELECT id, bidder, price FROM bid WHERE price BETWEEN 20000 AND 30000 AND channel <> 'phone' AND MOD(bidder, 7) < 2

-- labels
SELECT id, DATE_FORMAT(ts, 'dd.MM.yyyy HH:mm') AS `minute`, UPPER(channel) AS channel,
       IF(price > 50000, 'dear', 'fair') AS band,
       CASE WHEN MINUTE(ts) < 30 THEN 'first' ELSE 'later' END AS half
FROM bid WHERE price > 10000

-- links
SELECT id, SPLIT_INDEX(url, '/', 3) AS department,
       TRY_CAST(REGEXP_EXTRACT(url, '[?&]promo=([a-z0-9]+)', 1) AS BIGINT) AS promotion,
       REGEXP_REPLACE(channel, '[aeiou]', '') AS abbreviation
FROM bid

-- join: ttl
SELECT a.id, a.title, p.name, p.city
FROM person AS p JOIN auction AS a ON p.id = a.seller
WHERE p.country IN ('NO', 'PT', 'JP') AND a.reserve > 20000

-- three-way-join: ttl
SELECT b.id, b.price, a.title, p.name
FROM bid AS b JOIN auction AS a ON a.id = b.auction JOIN person AS p ON p.id = b.bidder
WHERE a.category < 4

-- join-until-close: ttl early key=1
SELECT category, COUNT(*) AS lots, SUM(best) AS takings, AVG(CAST(bids AS DOUBLE)) AS mean_bids
FROM (SELECT a.category, a.id, MAX(b.price) AS best, COUNT(*) AS bids
      FROM auction AS a JOIN bid AS b ON b.auction = a.id AND b.ts >= a.ts AND b.ts < a.closes
      GROUP BY a.category, a.id) AS lot
GROUP BY category

-- winners: ttl key=1
SELECT id, title, bidder, price
FROM (SELECT a.id, a.title, b.bidder, b.price,
             ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.id) AS place
      FROM bid AS b JOIN auction AS a ON b.auction = a.id
      WHERE b.ts <= a.closes AND b.price >= a.reserve) AS offer
WHERE place = 1

-- side-table
SELECT b.id, b.price, d.name AS desk
FROM (SELECT id, price, PROCTIME() AS arrived FROM bid) AS b
LEFT JOIN desk FOR SYSTEM_TIME AS OF b.arrived AS d ON d.id = MOD(b.id, 1100)

-- left-join: ttl
SELECT a.id, a.reserve, b.id AS bid, b.price
FROM auction AS a LEFT JOIN bid AS b ON b.auction = a.id AND b.price > a.reserve + 40000

-- full-join: ttl
SELECT p.id AS person, p.name, a.id AS auction, a.reserve
FROM (SELECT * FROM person WHERE country <> 'BR') AS p FULL JOIN auction AS a ON a.seller = p.id

-- window-join
SELECT s.window_end, s.seller, s.lots, b.spent
FROM (SELECT window_start, window_end, seller, COUNT(*) AS lots
      FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(ts), INTERVAL '20' SECOND))
      GROUP BY window_start, window_end, seller) AS s
LEFT JOIN (SELECT window_start, window_end, bidder, SUM(price) AS spent
           FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '20' SECOND))
           GROUP BY window_start, window_end, bidder) AS b
ON b.window_start = s.window_start AND b.window_end = s.window_end AND b.bidder = s.seller

-- lowest-of-window
SELECT b.id, b.channel, b.price
FROM bid AS b
JOIN (SELECT window_time AS last_instant, channel, MIN(price) AS lowest
      FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '20' SECOND))
      GROUP BY window_start, window_end, window_time, channel) AS w
ON w.channel = b.channel AND w.lowest = b.price
AND b.ts > w.last_instant - INTERVAL '20' SECOND AND b.ts <= w.last_instant

-- tumble
SELECT TUMBLE_START(ts, INTERVAL '30' SECOND) AS `from`, TUMBLE_END(ts, INTERVAL '30' SECOND) AS `to`, auction,
       COUNT(*) AS bids, MAX(price) - MIN(price) AS spread
FROM bid GROUP BY TUMBLE(ts, INTERVAL '30' SECOND), auction

-- hop
SELECT window_end, place, bidder, spent
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY spent DESC, bidder) AS place
      FROM (SELECT window_start, window_end, bidder, SUM(price) AS spent
            FROM TABLE(HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '40' SECOND))
            GROUP BY window_start, window_end, bidder) AS spending) AS ranked
WHERE place <= 3

-- hop-in-group-by: untimed
SELECT HOP_START(ts, INTERVAL '10' SECOND, INTERVAL '40' SECOND) AS `from`,
       HOP_END(ts, INTERVAL '10' SECOND, INTERVAL '40' SECOND) AS `to`, channel, SUM(price) AS spent
FROM bid GROUP BY channel, HOP(ts, INTERVAL '10' SECOND, INTERVAL '40' SECOND)

-- session
SELECT bidder, SESSION_START(ts, INTERVAL '5.001' SECOND) AS `from`, SESSION_END(ts, INTERVAL '5.001' SECOND) AS `to`,
       SUM(price) AS spent, MAX(price) AS highest
FROM bid WHERE channel <> 'phone' GROUP BY SESSION(ts, INTERVAL '5.001' SECOND), bidder

-- session-function: untimed
SELECT auction, window_start, window_end, MAX(price) AS highest
FROM TABLE(SESSION(TABLE bid PARTITION BY auction, DESCRIPTOR(ts), INTERVAL '2.001' SECOND))
GROUP BY auction, window_start, window_end

-- cumulate
SELECT window_start, window_end, bidder, COUNT(*) AS bids, SUM(price) AS spent
FROM TABLE(CUMULATE(TABLE bid, DESCRIPTOR(ts), INTERVAL '15' SECOND, INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, bidder

-- processing-time: counted
WITH stamped AS (SELECT channel, MOD(auction, 100) AS shard, PROCTIME() AS arrived FROM bid)
SELECT channel, shard, COUNT(*) AS bids
FROM TABLE(TUMBLE(TABLE stamped, DESCRIPTOR(arrived), INTERVAL '0.2' SECOND))
GROUP BY window_start, window_end, channel, shard

-- distinct-counts: ttl early key=2
SELECT DATE_FORMAT(ts, 'yyyy-MM-dd HH') AS `hour`, channel, COUNT(*) FILTER (WHERE price >= 50000) AS dear_bids,
       COUNT(DISTINCT bidder) AS bidders, COUNT(DISTINCT bidder) FILTER (WHERE price >= 50000) AS dear_bidders,
       COUNT(DISTINCT auction) AS lots, COUNT(DISTINCT auction) FILTER (WHERE price < 5000) AS cheap_lots
FROM bid GROUP BY DATE_FORMAT(ts, 'yyyy-MM-dd HH'), channel

-- running-totals: ttl early key=1
SELECT bidder, COUNT(*) AS bids, SUM(price) AS spent, SUM(price) FILTER (WHERE channel = 'app') AS spent_in_app,
       MIN(price) AS lowest, MAX(ts) AS last_seen
FROM bid GROUP BY bidder

-- ranking: ttl key=2
SELECT bidder, place, auction, price, channel
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder ORDER BY price DESC, id) AS place FROM bid) AS ranked
WHERE place <= 5

-- keep-last: ttl key=2
SELECT auction, channel, bidder, price, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction, channel ORDER BY ts DESC) AS age FROM bid) AS numbered
WHERE age = 1

-- pattern-rally
SELECT auction, opened, rises, peak, relapse
FROM bid MATCH_RECOGNIZE (
    PARTITION BY auction ORDER BY ts
    MEASURES cheap.ts AS opened, COUNT(dear.id) AS rises, MAX(dear.price) AS peak, back.price AS relapse
    AFTER MATCH SKIP TO LAST back
    PATTERN (cheap dear{2,} back) WITHIN INTERVAL '10' SECOND
    DEFINE cheap AS cheap.price < 30000,
           dear AS dear.price > cheap.price + 10000,
           back AS back.price <= cheap.price + 10000) AS rally

-- pattern-budget: ttl
SELECT bidder, first_bid, last_bid, spent
FROM bid MATCH_RECOGNIZE (
    PARTITION BY bidder ORDER BY ts
    MEASURES FIRST(spree.id) AS first_bid, excess.id AS last_bid, SUM(spree.price) AS spent
    ONE ROW PER MATCH
    AFTER MATCH SKIP PAST LAST ROW
    PATTERN (spree+ excess)
    DEFINE spree AS SUM(spree.price) <= 150000,
           excess AS SUM(spree.price) + excess.price > 150000) AS budget
