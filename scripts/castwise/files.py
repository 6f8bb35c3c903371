"""The project's own intermediate files: JSON for records, Parquet for frames."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow
import pyarrow.parquet


def plain(value: Any) -> Any:
    """`value` in JSON's types, with null for numbers that JSON lacks."""
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def read(path: Path) -> Any:
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    # pandas.read_parquet would import pyarrow's dataset layer into every job.
    with pyarrow.parquet.ParquetFile(path) as file:
        return file.read(use_threads=False).to_pandas(use_threads=False, split_blocks=True)  # not copied


def write(path: Path, content: Any) -> None:
    if isinstance(content, pd.DataFrame):
        pyarrow.parquet.write_table(pyarrow.Table.from_pandas(content, preserve_index=False, nthreads=1), path)
    else:
        path.write_text(json.dumps(plain(content), indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
