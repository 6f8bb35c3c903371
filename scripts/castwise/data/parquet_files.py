"""Parquet files as typed frames."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from castwise.data.limits import MAX_BYTES, check_size
from castwise.errors import UserError, damaged


def parquet_frame(path: Path) -> pd.DataFrame:
    import pyarrow.parquet as parquet

    try:
        metadata = parquet.read_metadata(path)
        check_size(path.name, metadata.num_rows, metadata.num_columns)
        if sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)) > MAX_BYTES:
            raise UserError(f"{path.name} unpacks to more than {MAX_BYTES // 10**6:,} MB. Save a part of it.")
        # As dictionaries, a long text that is repeated in every row is held once.
        table = parquet.ParquetFile(path, read_dictionary=metadata.schema.names).read()
        return table.to_pandas(ignore_metadata=True)
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise damaged(path.name, "a Parquet table") from error
