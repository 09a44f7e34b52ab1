"""A study of rules, explained to a reader who has not read the paper."""

from functools import partial

from ..in_definition.measures import Measures
from ..in_definition.study import RuleStudy
from ..number_formats import counted, percent
from . import rule_charts, rule_tables
from .charts import Chart
from .page import Block, Finding, Heading, Report

PAPER = (
    "The measures are those of Fathi Debili and Emna Souissi, “Y a-t-il une taille optimale des "
    "règles de succession intervenant dans l'étiquetage grammatical ?”. Figure numbers are theirs."
)
TERMS = (
    "A rule is a succession of tags. It is attested if it occurs inside a sentence of the corpus. "
    "A tagger with short rules covers a long sentence by chaining them: from DET ADJ NOUN and "
    "ADJ NOUN VERB, two rules of length p = 3, it simulates DET ADJ NOUN VERB, of length q = 4. "
    "Chaining also simulates successions that nobody would write. The measures below say how many."
)


def rule_report(study: RuleStudy, corpus_name: str = "the corpus") -> Report:
    """The whole report of a study, which `save` writes as one page."""
    opening: list[Block] = [Finding(length_finding(study)), TERMS, PAPER]
    return Report(f"How long should rules be for {corpus_name}?", opening + rule_sections(study))


def rule_summary(study: RuleStudy) -> list[Block]:
    """The part of the report that fits a terminal."""
    samples = rule_tables.sample_table(study)
    return [
        _census(study.measures),
        f"δ: the share of simulated successions that are attested. Δ: the same with the rules of "
        f"Ta, {_part(study)}. κ: the share of attested successions that those rules simulate.",
        rule_tables.curve_table(study),
        rule_tables.growth_table(study),
        samples._replace(columns=samples.columns[:-1], rows=[row[:-1] for row in samples.rows]),
        Finding(length_finding(study)),
    ]


def length_finding(study: RuleStudy) -> str:
    """A paragraph that gives the optimal length, and that of shuffled tags."""
    real, shuffled = study.measures.optimal_length, study.shuffled_optimal_length
    threshold = f"{100 * study.settings.threshold:g}%"
    last = max(p for p, value in study.measures.curve.items() if value is not None)
    held = f"over {threshold} of the successions of p + 1 tags that rules of p tags simulate"
    finding = (
        f"The optimal length is {real}: from p = {real} to {last}, {held} are attested."
        if real
        else f"There is no optimal length up to {last}: δ(p+1,p) does not stay above {threshold}."
    )
    if not shuffled:
        return f"{finding} With the tags shuffled, the threshold is never held."
    return (
        f"{finding} Shuffled tags, which have no grammar, give {shuffled}. Rules seen once chain "
        "only with themselves, so this length reflects sparse data as well as grammar."
    )


def rule_sections(study: RuleStudy) -> list[Block]:
    measures = study.measures
    return [
        Heading("Attested rules"),
        _census(measures),
        Chart(
            "attested",
            "Figure 3. Distinct attested rules, by length. Most taggers use lengths 2 and 3 alone.",
            partial(rule_charts.draw_attested, measures),
        ),
        rule_tables.attested_table(measures),
        Heading("Discriminance: how much of what is simulated is attested?"),
        "The intrinsic discriminance δ(q, p) is the share of the simulated successions of q tags "
        "that the corpus attests. It is severe, as a good succession may just not have occurred. "
        f"The extrinsic discriminance Δ(q, p) chains the rules of Ta, here {_part(study)}, and "
        "looks for the result in the whole corpus.",
        Chart(
            "discriminance-by-q",
            "Figure 6. Discriminance as the simulated succession gets longer.",
            partial(rule_charts.draw_discriminance_by_q, measures),
        ),
        "The optimal length is the least p from which δ(p+1, p) stays above the threshold. The "
        "dashed line repeats the measure with the tags shuffled across the corpus: it shows what "
        "sparse data does alone.",
        Chart(
            "discriminance-by-p",
            "Figure 7. Discriminance as the chained rules get longer, for real and shuffled tags.",
            lambda figure: rule_charts.plot_curves(figure.subplots(), study),
        ),
        rule_tables.curve_table(study),
        Heading("Coverage: how much of what is attested is simulated?"),
        "The coverage κ(q, p) is the share of the corpus's successions of q tags that the rules of "
        "Ta simulate. It is the price of long rules: as they grow, Ta comes to cover little but "
        f"what it holds itself. {_coverage_trend(measures)}",
        Chart(
            "coverage",
            "Figure 8. Coverage as the succession (left) and the chained rules (right) get longer.",
            partial(rule_charts.draw_coverage, measures),
        ),
        rule_tables.pooled_table(measures),
        rule_tables.chaining_table(measures),
        Heading("Has learning converged?"),
        "The same measures on the first half of the corpus, its first quarter, and so on. Where "
        "they still move, more text would change the answer.",
        Chart(
            "growth", "The measures as the corpus grows.", partial(rule_charts.draw_growth, study)
        ),
        rule_tables.growth_table(study),
        Heading("Is an unattested rule ungrammatical?"),
        "Only a reader can tell. Every simulated but unattested rule had the same chance of being "
        "drawn. Its words are spliced from excerpts of the corpus that overlap by p − 1 tags, so "
        "judge the tags: other words might suit them better.",
        rule_tables.sample_table(study),
    ]


def _census(measures: Measures) -> str:
    return (
        f"{measures.sentences:,} sentences ({percent(measures.long_sentence_share or 0)} longer "
        f"than three words), {measures.words:,} words and {measures.tags:,} tags attest "
        f"{sum(measures.attested.values()):,} rules. Lengths 2 and 3 make up "
        f"{percent(measures.short_rule_share or 0)} of them. Past length "
        f"{measures.longest_repeated:,}, every rule is seen once."
    )


def _part(study: RuleStudy) -> str:
    whose = "another corpus of" if study.part_is_other_corpus else "the first"
    return f"{whose} {counted(study.measures.part_sentences, 'sentence')}"


def _coverage_trend(measures: Measures) -> str:
    peak = measures.coverage_peak(3) if 3 in measures.chainings else None
    if peak is None:
        return ""
    remark = ", the shortest succession" if peak == 4 else ""
    return f"For p = 3 it is greatest at q = {peak}{remark}."
