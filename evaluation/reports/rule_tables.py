"""The tables of a study of rules."""

from ..in_definition.measures import Chaining, Measures
from ..in_definition.study import RuleStudy
from ..number_formats import count, percent
from .tables import Column, Table

RATIO_COLUMNS = [Column(symbol, percent) for symbol in "δΔκ"]
_CHAINING_COLUMNS = [
    Column("simulated", count),
    Column("attested", count),
    Column("simulated from Ta", count),
    Column("of these, attested", count),
    *RATIO_COLUMNS,
]


def ratios(chaining: Chaining) -> tuple[float | None, ...]:
    return chaining.intrinsic, chaining.extrinsic, chaining.coverage


def attested_table(measures: Measures) -> Table:
    columns = [Column("length", str), Column("rules", count)]
    return Table("attested", "Attested rules by length", columns, list(measures.attested.items()))


def curve_table(study: RuleStudy) -> Table:
    measures = study.measures
    columns = [
        Column("p", str),
        Column("attested rules", count),
        *(Column(title, percent) for title in ("δ(p+1,p)", "shuffled", "Δ(p+1,p)", "κ(p+1,p)")),
    ]
    rows = []
    for p, rules in list(measures.attested.items())[: len(measures.chainings)]:
        intrinsic, *against_part = ratios(measures.chainings[p][p + 1])
        rows.append((p, rules, intrinsic, study.shuffled_curve[p], *against_part))
    return Table("curve", "Rules of p tags, chained into successions of p + 1", columns, rows)


def chaining_table(measures: Measures) -> Table:
    rows = [
        (p, q, *chaining, *ratios(chaining))
        for p, by_q in measures.chainings.items()
        for q, chaining in by_q.items()
    ]
    columns = [Column("p", str), Column("q", str), *_CHAINING_COLUMNS]
    return Table("chaining", "Every count and measure, by p and q", columns, rows)


def pooled_table(measures: Measures) -> Table:
    pooled = {p: measures.pooled(p) for p in measures.chainings if p in measures.attested}
    rows = [(p, *chaining, *ratios(chaining)) for p, chaining in pooled.items()]
    caption = f"Pooled: the counts summed over q, from p + 1 to {max(measures.chainings[1])}"
    return Table("pooled", caption, [Column("p", str), *_CHAINING_COLUMNS], rows)


def growth_table(study: RuleStudy) -> Table:
    p = min(3, max(study.measures.chainings))
    columns = [
        *(Column(title, count) for title in ("words", "tags", "rules")),
        Column("lengths 2, 3", percent),
        Column("longest repeated", str),
        *(Column(f"{symbol}({p + 1},{p})", percent) for symbol in "δΔκ"),
        Column("optimal", str),
    ]
    rows = [
        (
            *(m.words, m.tags, sum(m.attested.values()), m.short_rule_share, m.longest_repeated),
            *(*ratios(m.chainings[p][p + 1]), m.optimal_length),
        )
        for m in study.growth
    ]
    return Table("growth", "The measures as the corpus grows", columns, rows)


def sample_table(study: RuleStudy) -> Table:
    columns = [Column("p", str), Column("q", str), *map(Column, ("words", "tags", "spliced from"))]
    rows = [
        (p, q, " ".join(words), " ".join(tags), "  /  ".join(map(" ".join, excerpts)))
        for p, q, tags, words, excerpts in study.samples
    ]
    return Table("samples", "Simulated but unattested rules, drawn uniformly", columns, rows)
