"""Converting tags and lemmas by a table of rules, such as those that give TreeTagger's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of

from ..core.batch import Batch
from ..core.columns import Column, pairs_of
from ..core.placement import Multiwords
from ..core.sentence import EMPTY
from ..core.tagset import Tag
from ..errors import InputError
from ..files import PathLike, display_name, open_text
from ..model.model import Model

TREETAGGER = "treetagger"
_ARROW = "->"
_TAG_COLUMNS = ("tag", "upos", "xpos", "feats")
_UNTAGGED = [EMPTY] * len(_TAG_COLUMNS)
_WORD_FIELDS = ("word", "lemma")
_CONDITION = re.compile(r"(word|lemma|tag|upos|xpos|[A-Z][\w\[\]]*)=(.+)")
_PENN_TAGS = {"DT", "NN", "NNP", "VBD"}
_FRENCH_WORDS = ["aussi", "avait", "cette", "depuis", "était", "être", "leurs", "sont", "très"]
_SHAPE = "conditions, ->, a tag and perhaps a lemma, as in `VERB Mood=Cnd -> VER:cond`"


class Rule(NamedTuple):
    """A line of a table. A name must be a word's UPOS, its XPOS or its whole tag."""

    names: list[str]
    of_tag: list[tuple[str, re.Pattern[str]]]
    of_word: list[tuple[int, re.Pattern[str]]]  # each with its place in _WORD_FIELDS
    tag: str
    lemma: str | None

    @classmethod
    def parse(cls, items: list[str]) -> "Rule":
        """From the items of a line. Raises ValueError or re.error if they make no rule."""
        if _ARROW not in items and len(items) == 2:
            items = [items[0], _ARROW, items[1]]
        arrow = items.index(_ARROW)
        if not (arrow and 1 < len(items) - arrow < 4):
            raise ValueError
        tag, lemma, *_ = *items[arrow + 1 :], None
        rule = cls([], [], [], str(tag), lemma)
        for item in items[:arrow]:
            if not (condition := _CONDITION.fullmatch(item)):
                rule.names.append(item)
            elif condition[1] in _WORD_FIELDS:
                pattern = re.compile(condition[2], re.IGNORECASE)
                rule.of_word.append((_WORD_FIELDS.index(condition[1]), pattern))
            else:
                rule.of_tag.append((condition[1], re.compile(condition[2])))
        return rule

    @property
    def is_for_contractions(self) -> bool:
        return any("+" in name[1:-1] for name in self.names)

    def suits(self, tag: Mapping[str, str]) -> bool:
        """Whether the conditions on the tag hold, given its columns and features."""
        names = {tag["tag"], tag["upos"], tag["xpos"]}
        tests = (pattern.fullmatch(tag.get(name, EMPTY)) for name, pattern in self.of_tag)
        return names.issuperset(self.names) and all(tests)


@dataclass(frozen=True)
class Conversion:
    """A table of rules, of which the first that fits a word gives its new tag and lemma."""

    name: str  # for messages
    rules: list[Rule]
    _suited: dict[tuple[object, ...], list[Rule]] = field(default_factory=dict, compare=False)

    @classmethod
    def load(cls, name: PathLike, model: Model | None = None) -> "Conversion":
        """The table in a file or, for "treetagger", TreeTagger's for the language of the model.

        Raises InputError for a line that is no rule, and for a model of another language.
        """
        if name == TREETAGGER:
            return replace(cls.load(table_path(language_of(model))), name="TreeTagger's table")
        rules = []
        for number, line in enumerate(open_text(name), 1):
            if (items := line.split()) and not items[0].startswith("#"):
                try:
                    rules.append(Rule.parse(items))
                except re.error as error:
                    problem = f"{error.pattern!r} is not a regular expression ({error.msg})"
                    raise InputError.at(display_name(name), number, problem) from None
                except ValueError:
                    raise InputError.at(display_name(name), number, f"needs {_SHAPE}") from None
        return cls(display_name(name), rules)

    @property
    def keeps_contractions(self) -> bool:
        """Whether a rule gives one tag to a contraction, which must be split to be recognised."""
        return any(rule.is_for_contractions for rule in self.rules)

    def apply(self, batch: Batch) -> Batch:
        """A finished batch with the new tags as `tag` and `xpos`, and with the new lemmas.

        A contraction that a rule fits becomes one word, with the UPOS and FEATS of its first,
        unless heads refer to its words. Raises InputError for a word that no rule fits.
        """
        words = [Column(batch.forms, batch.words), batch.column("lemma")]
        words += map(batch.column, _TAG_COLUMNS)
        tags, lemmas = self._converted(words, contractions=False)
        is_merged = np.zeros(len(batch.tokens), np.bool_)
        if self.keeps_contractions and len(tokens := np.flatnonzero(_can_merge(batch))):
            parts = [batch.by_token(column).take(tokens) for column in words[1:]]
            forms = Column(batch.forms, batch.tokens[tokens])
            whole_tags, whole_lemmas = self._converted([forms, *parts], contractions=True)
            is_merged[tokens] = fits = whole_tags.test(bool)
            firsts = batch.first_word[tokens[fits]]
            tags = tags.put(firsts, whole_tags.take(fits))
            lemmas = lemmas.put(firsts, whole_lemmas.take(fits))
        is_covered = tags.test(bool) | np.repeat(is_merged, np.diff(batch.first_word))
        for word in np.flatnonzero(~is_covered)[:1].tolist():
            form, _, *cells = (column.values[column.rows[word]] for column in words)
            problem = f"has no rule for the tag {_described(*cells)['tag']} (of {form[:40]!r})"
            raise InputError(f"{self.name} {problem}; give --tags a table that has one")
        columns = batch.columns | {"tag": tags, "xpos": tags}
        if "lemma" in columns or lemmas.has_values().any():
            columns["lemma"] = lemmas
        return _merged(replace(batch, columns=columns), is_merged)

    def _converted(self, columns: list[Column], contractions: bool) -> tuple[Column, Column]:
        """The new tag and lemma of each row. The tag is "" where no rule fits."""
        kinds, examples = _kinds(columns)
        tags, lemmas = [], []
        for form, lemma, *cells in zip(*(c.take(examples).cells() for c in columns), strict=True):
            word, tag = (form.replace("’", "'"), lemma), EMPTY if cells == _UNTAGGED else ""
            for rule in self._rules_for(contractions, *cells):
                if not rule.of_word or all(test.fullmatch(word[n]) for n, test in rule.of_word):
                    tag, lemma = rule.tag, rule.lemma or lemma
                    if tag in ("$upos", "$xpos", "$tag"):
                        tag = _described(*cells)[tag[1:]]
                    if rule.lemma == "$word":
                        lemma = form.lower().lstrip("-") if form[-1].isalpha() else form
                    break
            tags.append(tag)
            lemmas.append(lemma)
        return Column(tags, kinds).distinct(), Column(lemmas, kinds)

    def _rules_for(self, contractions: bool, *cells: str) -> list[Rule]:
        if (key := (contractions, *cells)) not in self._suited:
            rules = (rule for rule in self.rules if rule.is_for_contractions or not contractions)
            tag = _described(*cells)
            self._suited[key] = [rule for rule in rules if rule.suits(tag)]
        return self._suited[key]


def _described(whole: str, upos: str, xpos: str, feats: str) -> dict[str, str]:
    """The columns and features of a tag. An input may give only the whole, or only the parts."""
    tag = Tag.parse(whole) if upos == xpos == EMPTY else Tag(upos, xpos, feats)
    features = dict(feature.partition("=")[::2] for feature in tag.feats.split("|"))
    return features | tag._asdict() | {"tag": tag.name if whole == EMPTY else whole}


def _kinds(columns: list[Column]) -> tuple[Ints, Ints]:
    """The number of each row's combination of cells, and a row that has each."""
    kinds = columns[0].rows
    for rows in {id(column.rows): column.rows for column in columns[1:]}.values():
        kinds = pairs_of(kinds, rows).of_row
    examples = np.zeros(kinds.max(initial=-1) + 1, np.int32)
    examples[kinds] = np.arange(len(kinds))
    return kinds, examples


def _can_merge(batch: Batch) -> Flags:
    """The tokens of several words, in the sentences where nothing refers to a word's number."""
    is_fixed = batch.in_sentences(batch.column("head").has_values())
    is_fixed[batch.placed.empty_nodes.sentences] = True
    return (np.diff(batch.first_word) > 1) & ~np.repeat(is_fixed, np.diff(batch.first_token))


def _merged(batch: Batch, is_merged: Flags) -> Batch:
    """The batch with each of those tokens as one word, which has the cells of its first."""
    if not is_merged.any():
        return batch
    sizes, (firsts, ends, forms, fields) = np.diff(batch.first_word), batch.placed.multiwords
    heads, words, columns = (
        batch.first_word[:-1][is_merged],
        batch.words.copy(),
        dict(batch.columns),
    )
    is_kept = ~np.repeat(is_merged, sizes)
    is_kept[heads], words[heads] = True, batch.tokens[is_merged]
    stays, numbers = ~np.isin(firsts, heads), offsets_of(is_kept)
    if "misc" in columns:
        misc = fields.take(~stays).map(lambda cells: cells.rpartition("\t")[2] or EMPTY)
        columns["misc"] = columns["misc"].put(firsts[~stays], misc)
    left = numbers[firsts[stays]], numbers[ends[stays]], forms.take(stays), fields.take(stays)
    return replace(
        batch,
        words=words[is_kept],
        first_word=numbers[batch.first_word],
        columns={name: column.take(is_kept) for name, column in columns.items()},
        placement=batch.placed._replace(multiwords=Multiwords(*left)),
    )


def table_path(language: str) -> Path:
    """The file of TreeTagger's table for "english" or "french"."""
    return Path(__file__).with_name(f"{language}.txt")


def language_of(model: Model | None) -> str:
    """Tell "english" by Penn's tags, and "french" by its words. Raises InputError if neither."""
    if not model:
        raise InputError("TreeTagger's tags depend on the language; give a model with -m")
    if {tag.xpos for tag in model.tagset.tags} >= _PENN_TAGS:
        return "english"
    if 3 * sum(model.lexicon.knows(_FRENCH_WORDS)) >= 2 * len(_FRENCH_WORDS):
        return "french"
    raise InputError(
        "TreeTagger's tags need an English model with Penn's tags, or a French one with UPOS and "
        "FEATS; for another model, give a table of your own with --tags FILE"
    )
