"""Writes the fixtures beside it, in the encodings that DuckDB does not write. It needs pyarrow."""
import datetime
import decimal
import random

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

random.seed(1)
start = datetime.datetime(2025, 1, 6, 9, 30)
rows = range(150)
trades = pa.table({
    "ts": pa.array([start + datetime.timedelta(seconds=2 * i, microseconds=i) for i in rows], pa.timestamp("ns")),
    "symbol": [random.choice(["BRK.A", "BRK.B"]) for _ in rows],
    "price": pa.array([decimal.Decimal(random.randint(100, 99999)) / 100 for _ in rows], pa.decimal128(20, 2)),
    "size": pa.array([random.choice([None, 1, 20, 4_000_000_000]) for _ in rows], pa.uint32()),
})
pyarrow.csv.write_csv(trades, "trades.csv")
pq.write_table(trades, "int96.parquet", flavor="spark", store_schema=False)
pq.write_table(
    trades, "delta.parquet", compression="none", use_dictionary=False, store_schema=False,
    column_encoding={"ts": "DELTA_BINARY_PACKED", "symbol": "DELTA_BYTE_ARRAY", "price": "BYTE_STREAM_SPLIT"})
pq.write_table(
    trades, "pages.parquet", compression="zstd", data_page_version="2.0", write_page_checksum=True, store_schema=False,
    row_group_size=100, data_page_size=64, write_batch_size=32)
