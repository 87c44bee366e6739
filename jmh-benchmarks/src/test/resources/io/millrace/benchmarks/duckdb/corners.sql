-- an input column wins over an alias in QUALIFY
SELECT ABS(size) AS size FROM t QUALIFY SUM(size) OVER (ORDER BY ts) < 0

-- also outside the function
SELECT ABS(size) AS size FROM t QUALIFY COUNT(*) OVER (ORDER BY ts) > 0 AND size < 0

-- an alias serves where no input column has its name
SELECT ABS(size) AS lot, SUM(size) OVER (ORDER BY ts) AS total FROM t QUALIFY total < 0 AND lot > 0

-- a top-N that names its sum after the column
SELECT symbol, SUM(size) AS size FROM t GROUP BY symbol QUALIFY ROW_NUMBER() OVER (ORDER BY SUM(size) DESC) = 1

-- an input column wins over an alias in WHERE
SELECT ABS(size) AS size FROM t WHERE size < 0

-- an input column wins over an alias in GROUP BY
SELECT ABS(size) AS size, COUNT(*) FROM t GROUP BY size

-- GROUP BY a position
SELECT ABS(size) AS size, COUNT(*) FROM t GROUP BY 1

-- a key wins over an alias in HAVING
SELECT ABS(size) AS size FROM t GROUP BY size HAVING size < 0

-- an alias wins over any other column in HAVING
SELECT SUM(size) AS size FROM t GROUP BY symbol HAVING size < 0

-- an aggregate in HAVING reads the input
SELECT SUM(size) AS size FROM t GROUP BY symbol HAVING MIN(size) = 0

-- averages of tiny squares
SELECT (AVG(price * price) - AVG(price) * AVG(price)) * 1e13 FROM t

-- powers of returns
SELECT SUM(r * r * r * r) * 1e12 FROM (SELECT price / LAG(price) OVER (ORDER BY ts) - 1 AS r FROM t)

-- a filtered quotient
SELECT symbol, 1e9 * SUM(price / size) FILTER (WHERE size <> 0) FROM t GROUP BY symbol

-- division that cuts, and by zero
SELECT size DIV 7, 1000 DIV size, MOD(1000, size) FROM t
-- DuckDB
SELECT size // 7, 1000 // NULLIF(size, 0), 1000 % NULLIF(size, 0) FROM t
