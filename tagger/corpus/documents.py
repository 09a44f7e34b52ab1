"""The formats of users' own documents. Their prose is taken out as `Passages`, and then split."""

from collections.abc import Iterable, Iterator

from .format import Format, Source
from .markup import tei
from .markup.html_reader import read_html
from .markup.xml_reader import read_xml
from .passages import Passages
from .raw import parse_raw
from .tables import table_reading as tables
from .tables.json_records import read_records


def _read_markdown(pieces: Iterable[str], source: Source) -> Iterator[Passages]:
    from .markup.markdown_reader import read_markdown

    return read_markdown(pieces, source)


XML = Format(parse_raw, tei.render, tei.HEADER, tei.FOOTER, passages=read_xml, opening=tei.opening)
HTML = Format(parse_raw, passages=read_html)
MARKDOWN = Format(parse_raw, passages=_read_markdown)
RECORDS = Format(parse_raw, passages=read_records)
TABLE = Format(parse_raw, passages=tables.read_table, settle=tables.settle_table)
XLSX = Format(parse_raw, passages=tables.read_xlsx)
PARQUET = Format(parse_raw, passages=tables.read_parquet)
DELIMITED = Format()
"""CSV and TSV. Like XLSX and Parquet, they are written whole by `word_table`."""
