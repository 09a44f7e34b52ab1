"""The sentences where a system's chunks differ from the reference's, as HTML."""

from bisect import bisect_left
from collections.abc import Sequence
from html import escape

from tagchain.core.chunks import Chunk

from .scoring import Evaluation

STYLE = """<style>
body { max-width: 64rem; }
.sentence { margin: 0.9rem 0; padding-top: 0.5rem; border-top: 1px solid #e4e4e4; }
.sentence > small, .sentence dt { color: #555; font-size: 0.8rem; }
.sentence dl { display: grid; grid-template-columns: 7rem 1fr; gap: 0.3rem 0.6rem; margin: 0; }
.sentence dd { margin: 0; font-size: 0.9rem; line-height: 1.8; }
.sentence span, .sentence mark { padding: 0.1rem 0.25rem; border-radius: 3px; background: #f0f0f0; }
.sentence mark { background: #ffe0c7; box-shadow: 0 2px #d55e00; }
.sentence .reference mark { background: #d5eaf7; box-shadow: 0 2px #0072b2; }
.sentence b { font-size: 0.65rem; color: #444; }
</style>
"""
_MOST_SHOWN = 2000
_MOST_OPEN = 30


def disagreements_html(evaluation: Evaluation) -> str:
    """A section for each genre."""
    wrong: set[int] = set()
    for _, _, counts in evaluation.systems.values():
        wrong.update(counts[counts[:, 2] + counts[:, 3] > 2 * counts[:, 4], 0].tolist())
    sections = []
    for genre in evaluation.genres:
        found = [at for at in sorted(wrong) if evaluation.documents[at].genre == genre]
        title = f"{genre}: {len(found):,} sentence{'s' * (len(found) != 1)}"
        title += f", of which the first {_MOST_SHOWN:,} are shown" * (len(found) > _MOST_SHOWN)
        body = "\n".join(_sentence(evaluation, at) for at in found[:_MOST_SHOWN])
        state = " open" * (len(wrong) <= _MOST_OPEN or len(evaluation.genres) == 1)
        sections.append(f"<details{state}><summary>{escape(title)}</summary>\n{body}</details>\n")
    return "".join(sections)


def _sentence(evaluation: Evaluation, at: int) -> str:
    text = evaluation.reference
    forms = range(*text.sentence_starts[at : at + 2])
    expected = _starting_in(text.chunks, forms)
    found = {
        name: _starting_in(system.alignment.chunks, forms)
        for name, system in evaluation.systems.items()
    }
    agreed = expected.intersection(*found.values())
    rows = [
        f'<dt>reference</dt><dd class="reference">{_line(text.forms, forms, expected, agreed)}</dd>'
    ]
    rows += [
        f"<dt>{escape(name)}</dt><dd>{_line(text.forms, forms, chunks, expected)}</dd>"
        for name, chunks in found.items()
        if chunks != expected
    ]
    place = f"{evaluation.documents[at].name}, line {evaluation.sentences[at].line}"
    return f'<div class="sentence"><small>{escape(place)}</small><dl>{"".join(rows)}</dl></div>'


def _starting_in(chunks: Sequence[Chunk], forms: range) -> set[Chunk]:
    first, end = (
        bisect_left(chunks, edge, key=lambda chunk: chunk.first)
        for edge in (forms.start, forms.stop)
    )
    return set(chunks[first:end])


def _line(forms: list[str], shown: range, chunks: set[Chunk], agreed: set[Chunk]) -> str:
    items = {at: escape(forms[at]) for at in shown}
    for chunk in chunks:
        element, last = "span" if chunk in agreed else "mark", min(chunk.end, shown.stop) - 1
        items[chunk.first] = f"<{element}><b>{escape(chunk.label)}</b>&nbsp;{items[chunk.first]}"
        items[last] += " …" * (chunk.end > shown.stop) + f"</{element}>"
    return " ".join(items.values())
