"""Tag a file with the automata of this folder: python3 tag.py [--lemmas] < sentences.txt

The input is UTF-8, with a sentence on each line and spaces between its words. Each word is written
on a line with its tag, and a blank line follows each sentence. Only pynini's pywrapfst is needed.
"""

import argparse
import hashlib
import re
import runpy
import signal
import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

# The SHA-256 of each file, as it was exported.
DIGESTS: dict[str, str] = {}
# The acceptors over whole tags: the first that leaves a path is used.
RULES: list[str] = []
# The files of each further acceptor, in the order of composition.
FURTHER: list[list[str]] = []

FOLDER = Path(__file__).parent
WORD = re.compile(r"\S+(?:[\u00a0\u202f]+\S+)*")  # a no-break space may stand inside a word
Fst = Any


def checked(name: str) -> bytes:
    """Return the contents of a file. Raises ValueError if it is not the one that was exported."""
    if not (FOLDER / name).is_file():
        raise ValueError(f"{FOLDER / name} is missing; copy the whole export again")
    contents = (FOLDER / name).read_bytes()
    if hashlib.sha256(contents).hexdigest() != DIGESTS[name]:
        raise ValueError(f"{FOLDER / name} is not of this export; copy the whole export again")
    return contents


def table(name: str) -> dict[str, str]:
    return dict(line.split("\t") for line in checked(name).decode().split("\n") if line)


class Automata:
    """The export's automata, loaded once."""

    def __init__(self, fst: Any, lemmas: bool) -> None:
        self.fst = fst
        for name in DIGESTS.keys() & {"sentence.py", "words.syms", "dictionary.tsv.gz"}:
            checked(name)
        self.speller = runpy.run_path(str(FOLDER / "sentence.py"))["SPELLER"]
        self.label = lru_cache(100_000)(self.speller.label)
        self.tags = {int(label): symbol for symbol, label in table("tags.syms").items()}
        self.lexicon = self.load("symbols" if FURTHER else "lexicon")
        self.further = [list(map(self.load, names)) for names in FURTHER]
        self.to_rules = self.load("symbols-to-rules") if FURTHER else None
        self.rules = list(map(self.load, RULES))
        if lemmas:
            self.morphology, self.letters = self.load("morphology"), table("morphology.syms")
            self.spelt = {int(label): unquote(symbol) for symbol, label in self.letters.items()}
            self.letters = {unquote(symbol): label for symbol, label in self.letters.items()}
            self.suiting = {tag: row.split() for tag, row in table("categories.tsv").items()}

    def load(self, name: str) -> Fst:
        """Each composition would copy the symbol tables, so they are dropped."""
        automaton = self.fst.Fst.read_from_string(checked(f"{name}.fst"))
        automaton = self.fst.convert(automaton, "vector")
        return automaton.set_input_symbols(None).set_output_symbols(None)

    def build(self, arcs: list[tuple[int, int, int, int, float]]) -> Fst:
        """From the source, target, input, output and cost of each arc. The last target is final."""
        automaton = self.fst.VectorFst()
        automaton.add_states(arcs[-1][1] + 1)
        for source, target, read, written, cost in arcs:
            automaton.add_arc(source, self.fst.Arc(read, written, cost, target))
        return automaton.set_start(0).set_final(arcs[-1][1])

    def tag(self, tokens: list[str], expand: bool) -> Iterator[tuple[str, str]]:
        """Yield each word of a sentence, and the symbol of its tag."""
        compose, arcs = partial(self.fst.compose, connect=False), self.speller.arcs(tokens, expand)
        numbered = [(s, t, at, self.label(w), c) for at, (s, t, w, c) in enumerate(arcs, 1)]
        lattice = compose(self.build(numbered), self.lexicon)
        if self.further:
            paths = self.fst.arcmap(lattice, map_type="rmweight").project("output")
            for automata in self.further:
                costs = paths
                for automaton in automata:
                    costs = compose(costs, automaton)
                costs.project("input").rmepsilon()
                if len(automata) > 2:  # a window tells apart many states whose costs are the same
                    costs = self.fst.determinize(costs, delta=1e-6).minimize(delta=1e-6)
                lattice = compose(lattice, costs.arcsort())
            lattice = compose(lattice, self.to_rules)
        for rules in self.rules:
            best = self.fst.shortestpath(compose(lattice, rules))
            if best.num_states():
                break
        for state in best.topsort().states():
            for arc in best.arcs(state):
                yield arcs[arc.ilabel - 1][2], self.tags[arc.olabel]

    def lemma(self, word: str, tag: str) -> str:
        """Return the dictionary's lemma for the category that best suits the tag, or else `_`."""
        for spelling in self.speller.spellings(word):
            labels = [int(self.letters.get(letter, len(self.letters))) for letter in spelling]
            letters = self.build([(at, at + 1, n, n, 0) for at, n in enumerate(labels)])
            analyses = self.fst.compose(letters, self.morphology)
            found = {str(path[-1]): path[:-1] for path in self.outputs(analyses, analyses.start())}
            for category in filter(found.__contains__, self.suiting[tag]):
                return "".join(self.spelt[label] for label in found[category])
        return "_"

    def outputs(self, automaton: Fst, state: int) -> Iterator[list[int]]:
        """Yield what each path from a state writes. No arc leaves a final state."""
        if state >= 0 and not automaton.num_arcs(state):
            yield []
        for arc in list(automaton.arcs(state)) if state >= 0 else ():
            for rest in self.outputs(automaton, arc.nextstate):
                yield [arc.olabel, *rest] if arc.olabel else rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lemmas", action="store_true", help="add the dictionary's lemma, or _")
    parser.add_argument("--expand", action="store_true", help="split contractions into words")
    options = parser.parse_args()
    if options.lemmas and "morphology.fst" not in DIGESTS:
        raise ValueError("this export has no dictionary; for lemmas, train with --lexicon")
    try:
        import pywrapfst
    except ImportError:
        raise ValueError("pywrapfst is missing; get it with `pip install pynini`") from None
    automata = Automata(pywrapfst, options.lemmas)
    lemma = lru_cache(100_000)(automata.lemma)
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            tokens = WORD.findall(line.decode("utf-8-sig"))
            tagged = list(automata.tag(tokens, options.expand)) if tokens else []
        except UnicodeDecodeError:
            raise ValueError(f"line {number} is not UTF-8; convert the file with iconv") from None
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        rows = [[w, unquote(t), *([lemma(w, t)] if options.lemmas else [])] for w, t in tagged]
        if rows:
            sys.stdout.buffer.write("".join("\t".join(row) + "\n" for row in [*rows, []]).encode())


if __name__ == "__main__":
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        main()
    except ValueError as error:
        sys.exit(f"tag.py: {error}")
