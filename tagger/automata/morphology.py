"""A model's dictionary as an OpenFst transducer from a form's characters to its lemma and tag."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from tagchain.fst.openfst import Arcs, Automaton

from ..lemmas.mapping import Mapping, Ranker
from ..model.model import Model
from ..morphology.morphology import NO_LEMMA, Morphology
from ..morphology.transducer import UNLISTED
from .symbols import numbered, symbol_of

TAG_MARK = "+"
"""It starts the symbol of a category, so that none can be taken for a character."""

_FINAL = 0

CATEGORIES = "categories.tsv"


def suiting_categories(model: Model, labels: dict[str, int]) -> Iterator[bytes]:
    """Yield a line for each tag, with the labels of the categories that suit it, the best first."""
    mapping = model.lemmatiser.mapping if model.lemmatiser else Mapping.empty()
    ranker, categories = Ranker(mapping, model.morphology, Counter), model.morphology.categories
    numbers = [labels[symbol_of(TAG_MARK + category.fine)] for category in categories]
    for tag in model.tagset.names:
        fits = zip((ranker.fit(tag, category) for category in categories), numbers, strict=True)
        ranked = sorted((-fit, number) for fit, number in fits if fit is not None)
        yield f"{symbol_of(tag)}\t{' '.join(str(number) for _, number in ranked)}\n".encode()


def analyser(morphology: Morphology) -> tuple[Automaton, dict[str, int]]:
    """The transducer, and the label of each symbol. Both sides share these labels.

    It reads a normalised form, and writes the characters of a lemma and then a category. An entry
    with no lemma writes its form. Inverted, the transducer generates forms.

    A path copies the stem, deletes the letters that the lemma lacks, and writes the rest.
    """
    transducer = morphology.transducer
    characters = sorted({*transducer.alphabet, *"".join(end for _, end in morphology.edits)})
    tags = [symbol_of(TAG_MARK + category.fine) for category in morphology.categories]
    labels = numbered([*map(symbol_of, characters), *tags])
    label_of = {character: labels[symbol_of(character)] for character in characters}
    first, targets = transducer.first_arc.tolist(), transducer.target.tolist()
    letters = [label_of[transducer.alphabet[letter]] for letter in transducer.letter.tolist()]
    analyses = [
        [(category, (0, "") if edit == NO_LEMMA else edit) for category, edit in members]
        for members in morphology.classes
    ]
    arcs: list[tuple[int, int, int, int]] = []  # source, input, output, target
    size = _FINAL + 1

    def state_with(leaving: list[tuple[int, int, int]]) -> int:
        nonlocal size
        arcs.extend((size, *arc) for arc in leaving)
        size += 1
        return size - 1

    @cache
    def writing(ending: str, category: int) -> tuple[int, int, int]:
        """The first arc of the path that writes these."""
        if not ending:
            return 0, labels[tags[category]], _FINAL
        return 0, label_of[ending[0]], state_with([writing(ending[1:], category)])

    # For each state of the dictionary: ours, by the number of letters deleted on the way to it.
    # Targets come before their sources, so only states that lead to an analysis are ever made.
    states: list[dict[int, int]] = []
    for state, output in enumerate(transducer.output.tolist()):
        leaving: dict[int, list[tuple[int, int, int]]] = {}
        for category, (cut, ending) in analyses[output] if output != UNLISTED else ():
            leaving.setdefault(cut, []).append(writing(ending, category))
        for arc in range(first[state], first[state + 1]):
            for deleted, target in states[targets[arc]].items():
                written = 0 if deleted else letters[arc]
                leaving.setdefault(max(deleted - 1, 0), []).append((letters[arc], written, target))
        states.append({cut: state_with([*dict.fromkeys(own)]) for cut, own in leaving.items()})
    start = states[-1].get(0) or state_with([])
    final_cost = np.full(size, np.inf, np.float32)
    final_cost[_FINAL] = 0
    source, read, written_labels, target_states = np.array(arcs, np.int32).reshape(-1, 4).T
    costs = np.zeros(len(arcs), np.float32)
    columns = Arcs(source, read, written_labels, costs, target_states)
    return Automaton(start, final_cost, columns), labels
