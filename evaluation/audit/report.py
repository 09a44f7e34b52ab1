"""An audit as one HTML page, to be read from the top."""

from collections import Counter
from html import escape
from pathlib import Path

from ..number_formats import count
from ..reports.page import Block, Finding, Heading, Markup, Report
from ..reports.tables import Column, Table
from .doubts import Audit, Doubt

_LISTED_CHANGES = 6


def audit_report(audit: Audit, limit: int) -> Report:
    """A page with the first `limit` doubts."""
    shown = audit.doubts[:limit]
    changes = Counter((doubt.tag, doubt.suggestion) for doubt in shown)
    finding = (
        f"Of {audit.words:,} labels, {len(audit.doubts):,} are not the ones that a model "
        "trained on the rest of the corpus expects."
    )
    if len(audit.doubts) > limit:
        finding += f" This page shows the first {limit:,}."
    blocks: list[Block] = [Finding(finding)]
    if shown:
        columns = [Column("Label"), Column("Suggestion"), Column("Doubts", count)]
        rows = [(*change, times) for change, times in changes.most_common(_LISTED_CHANGES)]
        blocks += [
            Table("changes", "The commonest suggestions on this page", columns, rows),
            Heading("Doubts, the likeliest error first"),
            "The further down, the more often the label is right and the model is wrong.",
            Markup("\n".join(['<ol class="doubts">', *map(_doubt_html, shown), "</ol>"])),
        ]
    return Report(f"Audit of {', '.join(Path(file).name for file in audit.files)}", blocks)


def _doubt_html(doubt: Doubt) -> str:
    grounds = "".join(f"<li>{escape(ground)}</li>" for ground in doubt.evidence())
    return (
        f"<li><p><b><bdi>{escape(doubt.form)}</bdi></b>: "
        f'<span class="tag">{escape(doubt.tag)}</span> → '
        f'<span class="suggestion">{escape(doubt.suggestion)}</span> '
        f'<span class="place">{escape(doubt.file)}, line {doubt.line}</span></p>'
        f'<p dir="auto">{escape(doubt.left)} <mark>{escape(doubt.token)}</mark> '
        f"{escape(doubt.right)}</p><ul>{grounds}</ul></li>"
    )
