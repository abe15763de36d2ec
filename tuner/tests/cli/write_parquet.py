"""Writes positions.csv as Parquet in many ways, and prints the names of those that are sound."""

import decimal
import uuid

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

table = pyarrow.csv.read_csv("positions.csv")
fens, results, scores, games = (table[it].to_pylist() for it in ["fen", "result", "score", "game"])


def write(name, **columns):
    pq.write_table(
        pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns), name
    )
    return name


ids = {game: uuid.UUID(int=2**127 + at).bytes for at, game in enumerate(games)}
sound = [
    write("int8.parquet", result=pa.array([int(2 * it - 1) for it in results], pa.int8())),
    write("float16.parquet", result=table["result"].cast(pa.float16())),
    write("decimal.parquet", result=pa.array([decimal.Decimal(str(it)) for it in results])),
    write("uuid.parquet", game=pa.array([ids[it] for it in games], pa.uuid())),
    write("dictionary.parquet", fen=table["fen"].dictionary_encode()),
    write(
        "extra.parquet",
        when=pa.array([{"at": 1}] * len(fens)),
        day=pa.nulls(len(fens), pa.date32()),
    ),
]
pq.write_to_dataset(table.append_column("shard", [[it % 3 for it in games]]), "hive", ["shard"])
duckdb.sql(
    "COPY (SELECT fen, result::DECIMAL(2, 1) AS result, score::SMALLINT AS score, md5(game::TEXT)::UUID AS game FROM 'positions.csv') TO 'duck' (FORMAT parquet, PER_THREAD_OUTPUT)"
)
print(*sound, "hive", "duck", sep="\n")

write("struct.parquet", result=pa.array([{"white": it} for it in results]))
write(
    "mover.parquet",
    score=[it if " w " in fen else -it for fen, it in zip(fens, scores, strict=True)],
)
pq.write_to_dataset(table, "by-game", ["game"])
