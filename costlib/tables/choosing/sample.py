"""The rows that choices are made from, so that choosing is quick on a table of any length."""

import pandas as pd

from costlib.tables.table import Table

_ROWS = 2_000


def sample_of(table: Table) -> pd.DataFrame:
    return table.body.sample(_ROWS, random_state=0) if len(table.body) > _ROWS else table.body
