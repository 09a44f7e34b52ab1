"""An audit as one HTML page, to be read from the top."""

from collections import Counter
from html import escape
from pathlib import Path

from ..number_formats import count
from ..reports.page import Block, Finding, Heading, Report
from ..reports.tables import Column, Table
from .doubts import Audit, Doubt

_LISTED_CHANGES = 6
_STYLE = """<style>
.doubts > li { padding: 0.7rem 0 0.7rem 0.3rem; border-bottom: 1px solid #e4e4e4; }
.doubts > li::marker, .doubts .place { color: #666; font-size: 0.85rem; }
.doubts { padding-left: 2.8rem; overflow-wrap: anywhere; }
.doubts p { margin: 0.15rem 0; }
.doubts .place { margin-left: 0.8rem; }
.doubts .tag { color: #a33a00; }
.doubts .suggestion { color: #00578a; }
.doubts mark { padding: 0 0.15em; background: #ffe9a8; font-weight: 600; }
.doubts ul { margin: 0.2rem 0 0; padding-left: 1.1rem; color: #444; font-size: 0.85rem; }
</style>
"""


def audit_html(audit: Audit, limit: int) -> str:
    """A page with the first `limit` doubts. It runs no script and loads nothing."""
    shown = audit.doubts[:limit]
    changes = Counter((doubt.tag, doubt.suggestion) for doubt in shown)
    blocks: list[Block] = [
        Finding(
            f"Of {audit.words:,} labels, {len(audit.doubts):,} are not the ones that a model "
            "trained on the rest of the corpus expects."
            + f" This page shows the first {limit:,}."
            * (len(audit.doubts) > limit)
        )
    ]
    if shown:
        columns = [Column("Label"), Column("Suggestion"), Column("Doubts", count)]
        rows = [(*change, times) for change, times in changes.most_common(_LISTED_CHANGES)]
        blocks += [
            Table("changes", "The commonest suggestions on this page", columns, rows),
            Heading("Doubts, the likeliest error first"),
            "The further down, the more often the label is right and the model is wrong.",
        ]
    page = Report(f"Audit of {', '.join(Path(file).name for file in audit.files)}", blocks).html()
    items = "\n".join(map(_doubt_html, shown))
    page = page.replace("</head>", f"{_STYLE}</head>")
    return page.replace("</body>", f'<ol class="doubts">\n{items}\n</ol>\n</body>')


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
