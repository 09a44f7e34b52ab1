"""The formats of tables and records. Their prose is taken out as `Passages`, and then split."""

from .format import Format
from .raw import read_raw
from .tables import table_reading as tables
from .tables.dialect import settle_dialect
from .tables.json_records import read_records

RECORDS = Format(read_raw, passages=read_records)
TABLE = Format(read_raw, passages=tables.read_table, settle=settle_dialect)
XLSX = Format(read_raw, passages=tables.read_xlsx)
PARQUET = Format(read_raw, passages=tables.read_parquet)
DELIMITED = Format()
"""CSV and TSV. Like XLSX and Parquet, they are written whole by `word_table`."""
