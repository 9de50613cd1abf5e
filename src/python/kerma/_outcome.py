"""What a check, a comparison, a sweep, an audit, a database or a scanner's study returns."""

import base64
import html
from pathlib import Path

import pandas as pd

from . import _core
from ._tables import read_table


class Outcome:
    """The words, tables and pictures that a command of the same name makes.

    Attributes:
        text: What the command prints.
        is_success: False where the command exits with status 1, as for a failed case or a dose beyond a tolerance.
        tables: Each CSV file as a DataFrame, by its name without the extension, such as "events".
        pictures: Each SVG picture as text, by its name without the extension.
        scanner: For a fit, the scanner's file as YAML. Otherwise it is None.
    """

    def __init__(self, outcome: _core.Outcome, *, is_fit: bool = False) -> None:
        self.text: str = outcome.text
        self.is_success: bool = outcome.is_success
        self.tables: dict[str, pd.DataFrame] = {}
        self.pictures: dict[str, str] = {}
        self.scanner: str | None = None
        for file in outcome.files:
            path, contents = Path(file.path), file.contents
            if contents is None:
                self.tables[path.stem] = read_table(path)
            elif is_fit:
                self.scanner = contents
            elif contents.startswith("<svg"):
                self.pictures[path.stem] = contents
            else:
                self.tables[path.stem] = read_table(contents)

    @property
    def table(self) -> pd.DataFrame:
        """The chief table, which is the first of `tables`."""
        if not self.tables:
            raise AttributeError(f"this outcome has no table\n{self.text}".strip())
        return next(iter(self.tables.values()))

    def __repr__(self) -> str:
        return self.text.strip("\n") or repr(self.tables)

    def _repr_html_(self) -> str:
        parts = [f"<pre>{html.escape(self.text)}</pre>"]
        for picture in self.pictures.values():
            parts.append(f'<img src="data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}">')
        if self.tables and not self.pictures:
            parts.append(self.table.to_html(max_rows=20, max_cols=20))
        return "\n".join(parts)
