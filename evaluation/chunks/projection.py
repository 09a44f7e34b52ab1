"""From a UD dependency parse of French to the six EASy constituents."""

import re
from collections import defaultdict
from typing import NamedTuple

from tagchain.core.normalisation import normalise
from tagchain.core.sentence import Sentence
from tagchain.core.span_labels import Chunk, labels_for

_CLITIC = re.compile(r"[jmtscl][e']|tu|ils?|elles?|(l')?on|[nv]ous|ça|la|les|lui|leur|y|en")
_PREPOSITIONAL = re.compile(r"dont|où|(aux?|du|des)quel(le)?s?")
_PRONOMINAL_ADJECTIVE = re.compile(r"quel(le)?s?|toute?s?|tous")
_TITLE = re.compile(r"(mm?|mmes?|mlles?|mr|dr|pr|mgr)\.?")
_MONTH = re.compile("janvier|février|mars|avril|mai|juin|juillet|août|(sept|nov|déc)embre|octobre")
# UD makes these the head of the preposition's phrase; EASy, part of the preposition.
_OPENS_PREPOSITION = re.compile(
    r"afin|lors|quant|auprès|autour|près|au-delà|au-dess(o)?us|à partir"
)
_QUANTITY = re.compile("assez|autant|beaucoup|combien|(un )?peu|tant")
_NEGATION = ("ne", "n'")
_NOMINAL = frozenset(("NOUN", "PROPN", "PRON", "NUM", "X", "SYM"))
_IN_NOUN_GROUP = frozenset(("det", "nummod", "amod", "case"))
_MAKES_VERBAL = frozenset(("aux", "obl", "obj", "iobj", "nsubj", "xcomp", "ccomp", "advcl"))
_UPOS_OF_EXPRESSION = {"advmod": "ADV", "case": "ADP", "cc": "CCONJ", "det": "DET"}


class _Node(NamedTuple):
    """A word, or a fixed expression. `head` is the position of another node, or -1."""

    first: int
    end: int
    form: str
    upos: str
    feats: str
    head: int
    relation: str


def project(sentence: Sentence) -> list[str]:
    """A BIO label for each word. HEAD must hold the sentence's own word numbers, or 0."""
    nodes = _nodes(sentence)
    relations: dict[int, set[str]] = defaultdict(set)
    for node in nodes:
        relations[node.head].add(node.relation)
    chunks = []
    end = len(nodes)
    # Heads close their chunks, so from the right each is met before the words that it takes in.
    while end:
        label, first = _chunk_before(end, nodes, relations)
        if label in ("GP", "PV") and first and _OPENS_PREPOSITION.fullmatch(nodes[first - 1].form):
            first -= 1
        elif label == "GP" and first and _is_quantity(nodes[first - 1], nodes[first]):
            first = _noun_group_start(first - 1, nodes)
            label = "GP" if nodes[first].relation == "case" else "GN"
        if label:
            chunks.append(Chunk(label, nodes[first].first, nodes[end - 1].end))
        end = first
    return labels_for(chunks, len(sentence))


def _nodes(sentence: Sentence) -> list[_Node]:
    columns = (sentence.columns[name] for name in ("upos", "feats", "head", "deprel"))
    nodes: list[_Node] = []
    node_of = [-1]
    for at, (form, upos, feats, head, deprel) in enumerate(
        zip(sentence.forms, *columns, strict=True)
    ):
        form, relation = normalise(form).lower(), deprel.partition(":")[0].lower()
        last = nodes[-1] if nodes else None
        if last and relation in ("fixed", "goeswith") and last.first < int(head) <= at:
            joined = _UPOS_OF_EXPRESSION.get(last.relation, last.upos)
            if last.relation == "mark":
                joined = "ADP" if upos == "ADP" else "SCONJ"
            nodes[-1] = last._replace(end=at + 1, form=f"{last.form[-20:]} {form}", upos=joined)
        else:
            nodes.append(_Node(at, at + 1, form, upos, feats, int(head), relation))
        node_of.append(len(nodes) - 1)
    return [node._replace(head=node_of[node.head]) for node in nodes]


def _chunk_before(end: int, nodes: list[_Node], relations: dict[int, set[str]]) -> tuple[str, int]:
    """The label, or "", and the start of the chunk that stops at `end`."""
    at = end - 1
    while at and _leans_left(nodes[at], nodes[at - 1]):
        at -= 1
    node = nodes[at]
    if node.upos in ("VERB", "AUX"):
        is_modifier = "VerbForm=Part" in node.feats and node.relation in ("acl", "amod")
        if is_modifier and not relations[at] & _MAKES_VERBAL:
            return "GA", at
        return _verb_group(at, nodes)
    if _PREPOSITIONAL.fullmatch(node.form) and "case" not in relations[at]:
        return "GR" if "PronType=Int" in node.feats else "GP", at
    if node.upos not in _NOMINAL | {"ADJ", "ADV"} or node.relation in ("cc", "case"):
        return "", at
    first = _noun_group_start(at, nodes)
    if any(other.relation == "case" and other.upos == "ADP" for other in nodes[first:at]):
        return "GP", first
    determined = any(other.relation == "det" for other in nodes[first:at])
    if node.upos in _NOMINAL or determined or _PRONOMINAL_ADJECTIVE.fullmatch(node.form):
        return "GN", first
    return "GA" if node.upos == "ADJ" else "GR", at


def _is_quantity(node: _Node, following: _Node) -> bool:
    """Whether these are a determiner such as `beaucoup de`."""
    return bool(_QUANTITY.fullmatch(node.form)) and following.form in ("de", "d'")


def _leans_left(node: _Node, previous: _Node) -> bool:
    """Whether it is an inverted pronoun, -là, or the next part of a name or a date."""
    if node.form.startswith("-") and node.upos in ("PRON", "ADV", "PART"):
        return previous.upos != "PUNCT"
    if node.upos in ("PROPN", "X") and node.relation in ("flat", "compound", "nmod", "appos"):
        return previous.upos in ("PROPN", "X") or bool(_TITLE.fullmatch(previous.form))
    is_date = any(_MONTH.fullmatch(word.form) for word in (node, previous))
    return is_date and "NUM" in (node.upos, previous.upos) and node.relation in ("nmod", "flat")


def _verb_group(verb: int, nodes: list[_Node]) -> tuple[str, int]:
    first = verb
    while first and _is_clitic(nodes[first - 1], verb):
        first -= 1
    if "VerbForm=Fin" in nodes[verb].feats:
        return "NV", first
    # Adverbs are inside only between ne, or a preposition, and a verb that is not tensed.
    start = first
    while start and nodes[start - 1].upos == "ADV":
        start -= 1
    if start and nodes[start - 1].upos == "ADP" and nodes[start - 1].head >= verb:
        return "PV", start - 1
    return "NV", start if nodes[start].form in _NEGATION else first


def _is_clitic(node: _Node, verb: int) -> bool:
    """A clitic depends on the main verb, which may come after the auxiliary that it leans on."""
    is_pronoun = node.upos == "PRON" and node.head >= verb and node.relation != "dislocated"
    return node.form in _NEGATION or (is_pronoun and bool(_CLITIC.fullmatch(node.form)))


def _noun_group_start(head: int, nodes: list[_Node]) -> int:
    """How far left the head's determiners, adjectives and preposition reach without a break."""
    first = head
    for at in range(head - 1, -1, -1):
        node = nodes[at]
        if node.head == head and node.relation in _IN_NOUN_GROUP and node.upos != "SCONJ":
            first = at
            if node.relation == "case" and nodes[at - 1].relation != "case":
                break
        elif not _is_passed_over(node, head, nodes):
            break
    return first


def _is_passed_over(node: _Node, head: int, nodes: list[_Node]) -> bool:
    """Whether it modifies a preposed adjective or number, or is an opening quotation mark."""
    if node.relation == "advmod" and node.head == head:
        return nodes[head].upos in ("ADJ", "ADV")
    return node.form == '"' or (
        0 <= node.head < head and node.relation in ("advmod", "conj", "cc", "nummod")
    )
