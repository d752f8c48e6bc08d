"""Streams a Parquet file as CSV, which is how the simulator reads one."""

from typing import BinaryIO

from .errors import InputError

_ROWS_AT_ONCE = 16_384
_BUFFER_BYTES = 1 << 20
_TICKS_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


def write_csv(path: str, out: BinaryIO) -> None:
    """Times become seconds. Columns of lists or records, which CSV cannot hold, are left out."""
    try:
        import pyarrow as pa
        from pyarrow import compute, csv, parquet
    except ImportError:
        raise InputError(f'{path}: reading Parquet needs pyarrow; run "pip install pyarrow"') from None

    def plain(column: pa.Array) -> pa.Array:
        kind = column.type
        if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
            ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
            return compute.divide(ticks, _TICKS_PER_SECOND[kind.unit])
        return column

    def is_printable(kind: pa.DataType) -> bool:
        return not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))

    try:
        with open(path, "rb") as file:
            table = parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            fields = [field for field in table.schema_arrow if is_printable(field.type)]
            names = [field.name for field in fields]
            csv.write_csv(pa.table([pa.nulls(0)] * len(names), names=names), out)
            rows_only = csv.WriteOptions(include_header=False)
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=names, use_threads=False):
                csv.write_csv(
                    pa.table([plain(column) for column in batch.columns], names=names), out, rows_only
                )
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"{path}: cannot read it as Parquet: {cause}") from None
