"""In verse a line starts with a capital, which says nothing of its word.

verse_openings       finds the tokens of raw text that open such a line
with_verse_lowered   has the common words among them scored in lower case
"""

import numpy as np

from tagchain.fst.arrays import Flags

from ..core.batch import Batch
from ..core.hashing import code_points
from ..core.normalisation import normalise
from ..morphology.morphology import Morphology
from ..segmentation.words.word_graph import OWN, WordGraph

_LONGEST_LINE = 62
"""Prose is wrapped wider than this, and an alexandrine is shorter."""


def verse_openings(batch: Batch) -> Flags:
    """A line is taken for verse if it goes on with a sentence after a short line with a capital."""
    if batch.opens_verse is not None:
        return batch.opens_verse
    raw, found = batch.raw, np.zeros(len(batch.tokens), np.bool_)
    if raw and not len(raw.rivals):
        lines = np.searchsorted(np.flatnonzero(code_points(raw.text) == ord("\n")), raw.starts)
        firsts = np.flatnonzero(np.diff(lines, prepend=-1))
        starts, ends, tokens = raw.starts[firsts[:-1]], raw.ends[firsts[1:] - 1], firsts[1:]
        chosen = (ends - starts <= _LONGEST_LINE) & ~np.isin(tokens, batch.first_token)
        for start, end, token in np.transpose((starts, ends, tokens))[chosen].tolist():
            found[token] = next(filter(str.isalpha, raw.text[start:end]), "").isupper()
    return found


def with_verse_lowered(
    graph: WordGraph, batch: Batch, morphology: Morphology
) -> tuple[WordGraph, list[str]]:
    """The graph with new forms in lower case, and those forms as they are written.

    A word is common if the dictionary lists it in lower case alone: not as a name, nor with an
    accent that its capital may hide.
    """
    if not (morphology and (openings := verse_openings(batch)).any()):
        return graph, []
    is_one_word = np.bincount(graph.edges.token, minlength=len(openings)) == 1
    edges = np.flatnonzero((openings & is_one_word)[graph.edges.token])
    forms = [graph.forms[form] for form in graph.edges.window[edges, OWN].tolist()]
    common = [
        at
        for at, (form, matches) in enumerate(zip(forms, morphology.matches(forms), strict=True))
        if form.istitle() and [spelling for spelling, _ in matches] == [normalise(form).lower()]
    ]
    window, written = graph.edges.window.copy(), [forms[at] for at in common]
    window[edges[common], OWN] = len(graph.forms) + np.arange(len(common))
    lowered = graph.forms + [form.lower() for form in written]
    return WordGraph(lowered, graph.edges._replace(window=window)), written
