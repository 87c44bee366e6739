zone: Asia/Kolkata
sources:
  t:
    from: "-"
    columns: {time: TIMESTAMP, symbol: VARCHAR(8), price: "DECIMAL(10,2)", size: BIGINT}
    type: {price: "DECIMAL(12,4)"}
    out_of_order: 2s
    max_ahead: "off"
    where: size > 1
    date_order: dmy
queries:
  sums:
    allowed_lateness: 5s
    sql: |
      SELECT window_start, symbol, AVG(price) AS mean
      FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol
    format: jsonl
