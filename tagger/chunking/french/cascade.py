"""The EASy constituents of French, over the categories of categories.toml.

RULES run in order, and each changes the category of some forms in context. CHUNKS then marks,
from left to right, the longest constituent that it can.
"""

from tagchain.chunking.notation import Notation

c = Notation(__file__)

adverb = c.ADVERB | c.DEGREE | c.MORE | c.NEGATION | c.PLACE_OR_TIME | c.ABOUT | c.DONC
adjective = c.ADJECTIVE | c.PRENOMINAL | c.PARTICIPIAL
common_noun = c.NOUN | c.CAPITALISED | c.MONTH | c.WEEKDAY | c.TITLE
name = c.NAME | c.FOREIGN
noun = common_noun | name
determiner = c.DETERMINER | c.ARTICLE | c.PARTITIVE | c.DETERMINER_DE | c.QUANTIFIER | c.QUEL
preposition = c.PREPOSITION | c.DE | c.EN | c.PAR
finite = c.FINITE | c.BE | c.HAVE
infinitive = c.INFINITIVE | c.AUXILIARY_INFINITIVE
gerund = c.GERUND | c.AUXILIARY_GERUND
auxiliary = c.BE | c.HAVE | c.BEEN | c.AUXILIARY_INFINITIVE | c.AUXILIARY_GERUND
verb = finite | infinitive | gerund | c.PARTICIPLE | c.BEEN | c.PRESENTATIVE
clitic = c.CLITIC | c.NOUS | c.LUI
que = c.QUE | c.RELATIVE_QUE | c.ADVERB_QUE
tensed = c.NE.ques + clitic.star + finite
clause_start = c.START | c.STOP | c.OPENING | c.QUOTE | c.PUNCTUATION | c.INTERJECTION
in_verb_group = (adverb | c.ENCLITIC | c.HESITATION | c.TOUT | c.ADVERB_QUE | c.QUOTE).star
in_clause = (c.ANY - (finite | que | c.STOP | c.QUI | c.CONJUNCTION | c.SUBORDINATOR)).star

PRONOUNS = [
    # Nous and lui are strong pronouns after a preposition, and before a subject: nous on reste.
    c.retag(c.NOUS | c.LUI, c.PRONOUN, unless_before=c.NE.ques + clitic.star + verb),
    c.retag(c.WEAK_SUBJECT | c.NOUS | c.LUI, c.PRONOUN, after=preposition, before=tensed),
    c.retag(c.WEAK_SUBJECT | c.CE, c.SUBJECT, before=tensed),
    c.retag(c.WEAK_SUBJECT, c.PRONOUN),
    c.retag(c.EN, c.CLITIC, before=finite),
    c.retag(c.CLITIC, c.PRONOUN, unless_before=clitic.star + c.HESITATION.star + verb),
    # Où and quand are adverbs when they open a question.
    c.retag(c.WHERE, c.PLACE_OR_TIME, after=clause_start | verb | c.ENCLITIC | c.PLACE_OR_TIME),
    c.retag(c.WHEN, c.PLACE_OR_TIME, before=in_clause + finite + c.ENCLITIC),
    c.retag(c.WHEN, c.PLACE_OR_TIME, before=finite),
    c.retag(c.WHEN, c.PLACE_OR_TIME, after=preposition),
]

QUE = [
    # Est-ce que opens a question, and qu'est-ce que counts as a verb.
    c.retag(que, c.SUBORDINATOR, after=c.BE + c.ENCLITIC),
    c.retag(que, c.RELATIVE_QUE, after=c.CE),
    # Ne ... que.
    c.retag(
        c.QUE,
        c.ADVERB_QUE,
        after=c.NE + clitic.star + verb + (c.PARTICIPLE | infinitive | c.ENCLITIC | c.ADVERB).star,
        unless_before=c.SUBJECT | c.NOUS,
    ),
]

PARTICIPLES = [
    # A participle is a verb after an auxiliary or before a complement, and else an adjective.
    c.retag(c.PARTICIPIAL, c.PARTICIPLE, before=c.PAR),
    c.retag(
        c.PARTICIPLE,
        c.ATTRIBUTE,
        after=(noun | adjective | c.ATTRIBUTE) + (adverb | c.AND | c.QUOTE).star,
        unless_after=auxiliary + in_verb_group,
        unless_before=adverb.star
        + (preposition | c.CONTRACTION | c.COMME | determiner | infinitive | c.PARTICIPLE)
        | c.ADVERB
        | c.PLACE_OR_TIME,
    ),
    c.retag(c.PARTICIPLE, c.ADJECTIVE, after=determiner + (c.DEGREE | c.MORE).star),
]

NOUN_GROUPS = [
    # An adjective that follows a noun or a verb does not belong to the next noun.
    c.retag(adjective, c.ATTRIBUTE, after=(noun | c.ATTRIBUTE) + (adverb | c.QUOTE).star),
    c.retag(c.ADJECTIVE | c.PARTICIPIAL, c.ATTRIBUTE, after=c.ATTRIBUTE + (c.AND | c.COMMA)),
    # After a negation, de is a determiner: il ne vend pas de pain.
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=c.HAVE + c.ADVERB.star + c.NEGATION,
        before=adjective.star + c.NOUN,
    ),
    c.retag(c.DETERMINER_DE, c.DE, before=c.NE.ques + clitic.star + infinitive),
    c.retag(c.DONC, c.CONJUNCTION, unless_after=verb | c.ENCLITIC | c.NEGATION),
    c.retag(
        c.COMME,
        c.CONJUNCTION,
        before=(determiner | adjective).star + (noun | c.PRONOUN) + tensed,
        after=clause_start | c.COMMA | c.AND | c.CONJUNCTION,
    ),
]

RULES = PRONOUNS + QUE + PARTICIPLES + NOUN_GROUPS

# Hesitations and opening quotation marks stay inside the group that they interrupt.
gap = (c.HESITATION | c.QUOTE).star
degree = c.DEGREE | c.MORE | c.SUPERLATIVE
epithet = (degree | c.ADVERB).star + adjective
epithets = epithet + ((c.AND | c.COMMA).ques + epithet).star
number = c.NUMBER.plus
date = (c.WEEKDAY + c.ARTICLE.ques).ques + (
    c.NUMBER | c.PRENOMINAL
).ques + c.MONTH + c.NUMBER.ques | c.WEEKDAY + c.NUMBER
names = c.TITLE.star + name.plus | c.TITLE + c.CAPITALISED
head = (common_noun | names | date) + c.DEICTIC.ques
nominal = number.ques + (epithets + gap).ques + number.ques + head
# A determiner needs no noun: la verte, les deux, le plus beau.
determined = gap + (nominal | number.ques + epithet | number | c.PRONOUN | infinitive)
determiners = (
    c.TOUT.ques + determiner + c.DETERMINER.ques
    | (c.DETERMINER_DE | c.QUANTIFIER) + (c.ARTICLE | c.DETERMINER)
    | c.TOUT
    | c.SUPERLATIVE
)
pronoun = c.TOUT.ques + (c.PRONOUN | c.CE) + c.DEICTIC.ques | c.QUI | c.QUEL | c.TOUT
bare = (number.ques + adjective.star + number.ques + head) | number | pronoun
noun_group = determiners + determined | bare
place_or_time = c.PLACE_OR_TIME | c.DEGREE | c.MORE | c.WHERE
before_infinitive = (c.NE | adverb | c.PRONOUN | c.TOUT).star

CHUNKS = {
    "NV": c.SUBJECT.ques + c.NE.ques + clitic.star + verb + c.ENCLITIC.star
    | c.NE + (adverb | c.PRONOUN).plus + clitic.star + infinitive
    | c.SUBJECT + c.NE.ques + clitic.star,
    "PV": preposition
    + gap
    + (c.NE + (adverb | c.PRONOUN).star | adverb.star | c.TOUT)
    + clitic.star
    + gap
    + infinitive
    | c.EN + c.NE.ques + clitic.star + gerund,
    "GR": adverb | c.ADVERB_QUE | c.SUPERLATIVE,
    "GA": adjective | c.ATTRIBUTE | c.SUPERLATIVE + adjective,
    "GN": noun_group | c.RELATIVE_QUE | determiner - c.DETERMINER_DE,
    "GP": (preposition | c.COMME) + gap + c.ABOUT.ques + (noun_group | nominal | place_or_time)
    | preposition + (preposition + noun_group | epithet | c.DETERMINER)
    | (c.CONTRACTION | preposition + c.CONTRACTION) + c.TOUT.ques + determined
    | c.PREPOSITIONAL
    | c.WHERE,
}
