"""Reads the tables that kerma writes as DataFrames."""

import io
from pathlib import Path

import pandas as pd

# These columns hold names and codes, which stay text even if they look like numbers.
_TEXT_COLUMNS = "accession assumed case date event_uid exam flags name organ patient patient_id protocol study_uid unit"


def read_table(source: str | Path) -> pd.DataFrame:
    """Reads a table from its text or its file. An empty cell is NaN among numbers, and "" among texts."""
    table = pd.read_csv(
        io.StringIO(source) if isinstance(source, str) else source,
        dtype=dict.fromkeys(_TEXT_COLUMNS.split(), str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column) and pd.api.types.infer_dtype(column) != "boolean":
            # kerma puts an apostrophe before a text that a spreadsheet would take for a formula.
            table[name] = column.fillna("").str.replace(r"^'(?=[-=+@])", "", regex=True)
    return table.copy()  # The copy holds the columns of each type in one block, which pandas works on faster.
