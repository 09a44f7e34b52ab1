"""The EASy constituents of French, over the categories of categories.toml.

RULES run in order, and each changes the category of some forms in context. CHUNKS then marks,
from left to right, the longest constituent that it can.
"""

from tagchain.chunking.notation import Notation

c = Notation(__file__)

adverb = c.ADVERB | c.DEGREE | c.MORE | c.NEGATION | c.PLACE_OR_TIME | c.ABOUT | c.DONC | c.WHY
adjective = c.ADJECTIVE | c.PRENOMINAL | c.PARTICIPIAL | c.BON
plain_noun = c.NOUN | c.FACT | c.NUMBERED | c.HOUR | c.PRENOMINAL_NOUN
common_noun = plain_noun | c.CAPITALISED | c.MONTH | c.WEEKDAY | c.TITLE
name = c.NAME | c.FOREIGN
noun = common_noun | name
definite = c.DETERMINER | c.ARTICLE | c.THIS | c.POSSESSIVE
determiner = definite | c.ONE | c.PARTITIVE | c.DETERMINER_DE | c.QUANTIFIER | c.QUEL
preposition = c.PREPOSITION | c.DE | c.EN | c.PAR | c.TO | c.BETWEEN | c.BEFORE | c.AROUND
contraction = c.CONTRACTION | c.OF_THE
finite = c.FINITE | c.DE_FINITE | c.BE | c.HAVE
infinitive = c.INFINITIVE | c.DE_INFINITIVE | c.AUXILIARY_INFINITIVE
gerund = c.GERUND | c.AUXILIARY_GERUND
participle = c.PARTICIPLE | c.DE_PARTICIPLE
auxiliary = c.BE | c.HAVE | c.BEEN | c.AUXILIARY_INFINITIVE | c.AUXILIARY_GERUND
verb = finite | infinitive | gerund | participle | c.VERBAL | c.BEEN | c.PRESENTATIVE
subject = c.SUBJECT | c.SUBJECT_CE
clitic = c.CLITIC | c.REFLEXIVE | c.NOUS | c.LUI
clitics = c.NE.ques + clitic.star
que = c.QUE | c.RELATIVE_QUE | c.ADVERB_QUE
degree = c.DEGREE | c.MORE | c.SUPERLATIVE
pause = c.HESITATION.star
gap = (c.HESITATION | c.QUOTE).star
after_verb = (adverb | c.ENCLITIC | c.HESITATION | c.TOUT | c.ADVERB_QUE | c.QUOTE).star
opening = c.START | c.STOP | c.OPENING | c.PUNCTUATION | c.INTERJECTION
subordinator = c.CONJUNCTION | c.SUBORDINATOR | c.SI | c.WHEN | c.WHERE | c.QUE | c.RELATIVE_QUE
no_verb = (c.ANY - (finite | subordinator | c.STOP | c.QUI)).star
word = noun | adjective
epithet = (degree | c.ADVERB).star + adjective
simple_group = determiner.ques + (adjective | c.NUMBER).star + noun.plus | c.PRONOUN

CLOSED_CLASSES = [
    # What follows a subject clitic is a verb, with its own clitics, whatever the tagger thought.
    c.retag(
        c.ARTICLE | c.EN | c.POSSESSIVE,
        c.CLITIC,
        after=(c.SUBJECT | c.NE) + clitics,
        before=word | verb | clitic | c.EN,
    ),
    c.retag(
        plain_noun | c.ADJECTIVE | participle,
        c.FINITE,
        after=c.SUBJECT + clitics | c.NE + clitic.star,
    ),
    c.retag(
        plain_noun | c.ADJECTIVE, c.FINITE, after=c.REFLEXIVE | (c.WEAK_SUBJECT | c.QUI) + c.CLITIC
    ),
    c.retag(plain_noun, c.FINITE, after=(opening | subordinator) + c.WEAK_SUBJECT + clitics),
    c.retag(c.ARTICLE | c.EN, c.CLITIC, before=c.PRESENTATIVE | c.BE | c.HAVE),
    c.retag(c.THIS, c.CE, before=c.NE | c.BE | c.QUI | que | c.PREPOSITIONAL),
    c.retag(c.POSSESSIVE, c.NOUN, after=determiner | contraction),
    c.retag(
        c.BEEN | c.NEGATION, c.NOUN, after=definite | c.ONE | c.CLITIC, unless_after=verb + c.ANY
    ),
    c.retag(c.PARTICLE, c.NAME, after=c.NAME | c.TITLE, before=c.NAME),
    c.retag(c.PARTICLE, c.DE),
    # Si and tout are adverbs of degree before an adjective or an adverb.
    c.retag(
        c.SI,
        c.DEGREE,
        before=c.ADJECTIVE | c.PRENOMINAL | c.PARTICIPIAL | participle | c.ADVERB | c.PLACE_OR_TIME,
    ),
    c.retag(
        c.TOUT,
        c.DEGREE,
        before=epithet | c.EN + clitics + gerund | c.PLACE_OR_TIME,
        unless_before=adjective + noun,
    ),
    c.retag(
        c.BEFORE,
        c.PLACE_OR_TIME,
        unless_before=gap
        + (
            determiner
            | word
            | c.NUMBER
            | c.PRONOUN
            | c.TOUT
            | c.CE
            | c.QUOI
            | clitic
            | c.WEAK_SUBJECT
            | infinitive
            | c.PLACE_OR_TIME
            | c.DE
            | c.OF_THE
            | c.ABOUT
            | c.MORE
        ),
    ),
]

PRONOUNS = [
    # Nous, lui and elle are strong pronouns after a preposition, or away from the verb.
    c.retag(c.NOUS | c.LUI, c.PRONOUN, unless_before=clitics + gap + verb),
    c.retag(c.WEAK_SUBJECT | c.NOUS | c.LUI, c.PRONOUN, after=preposition, before=clitics + finite),
    c.retag(c.WEAK_SUBJECT | c.CE, c.SUBJECT_CE, before=clitics + finite),
    c.retag(c.NOUS, c.SUBJECT, before=c.NE),
    c.retag(c.WEAK_SUBJECT, c.PRONOUN),
    # Où and quand are adverbs when they ask a question.
    c.retag(c.WHERE, c.PLACE_OR_TIME, after=opening | verb | c.ENCLITIC | c.PLACE_OR_TIME),
    c.retag(c.WHEN, c.PLACE_OR_TIME, before=finite | no_verb + finite + c.ENCLITIC),
    c.retag(c.WHEN, c.PLACE_OR_TIME, after=preposition),
]

SPEECH = [
    # Discourse markers, and the first of two tries at a word, stay outside.
    c.retag(
        c.BON,
        c.INTERJECTION,
        unless_after=(verb | determiner | contraction | preposition | degree | c.NEGATION),
        unless_before=noun,
    ),
    c.retag(c.QUOI, c.INTERJECTION, after=word | c.ADVERB, before=c.END),
    c.retag(
        subject | c.BE,
        c.FALSE_START,
        before=c.BE.ques + pause + c.SUBJECT_CE + c.BE,
        unless_after=c.QUI | c.SUBJECT,
    ),
    c.retag(c.BE, c.FALSE_START, before=pause + c.BE),
    c.retag(c.QUI, c.FALSE_START, before=pause + c.QUI),
    c.retag(c.PARTITIVE | c.OF_THE, c.FALSE_START, before=pause + (c.PARTITIVE | c.OF_THE)),
    c.retag(
        c.DE | c.DETERMINER_DE,
        c.FALSE_START,
        before=pause + (c.DE | c.DETERMINER_DE),
        unless_before=c.DETERMINER_DE + adjective,
    ),
    c.retag(c.DONC, c.CONJUNCTION, unless_after=verb | c.ENCLITIC | c.NEGATION),
    c.retag(c.WHY, c.CONJUNCTION, after=c.SUBJECT_CE + c.BE),
    c.retag(c.NUMBER, c.PUNCTUATION, after=c.START | c.STOP, before=c.STOP | c.CLOSING),
]

object_ahead = after_verb + (determiner | c.QUE | c.NUMBER | adjective)
QUE = [
    # After est-ce it is a conjunction, and in a cleft sentence it takes up the GP.
    c.retag(que, c.SUBORDINATOR, after=c.BE + c.ENCLITIC),
    c.retag(
        que,
        c.PREPOSITIONAL,
        after=c.SUBJECT_CE + c.NE.ques + c.BE + adverb.star + preposition + simple_group,
    ),
    c.retag(que, c.RELATIVE_QUE, after=c.CE, unless_after=c.TO + c.CE),
    # It restricts a verb with ne and no other negation.
    c.retag(
        que,
        c.ADVERB_QUE,
        after=c.NE
        + clitic.star
        + verb
        + (c.ANY - (finite | que | c.STOP | c.QUI | c.NEGATION | degree | c.CONJUNCTION)).star,
        unless_before=subject | c.NOUS | simple_group + clitics + finite,
    ),
    # After a noun, it is the object of a verb that has no other.
    c.retag(
        c.QUE,
        c.RELATIVE_QUE,
        after=((noun - c.FACT) | c.PRONOUN) + (epithet | participle).star + (c.COMMA | pause),
        before=(subject | simple_group).ques + clitics + (c.FINITE | c.HAVE),
        unless_before=(subject | simple_group)
        + clitics
        + finite
        + (after_verb + (participle | infinitive)).star
        + object_ahead,
    ),
]

complement = preposition | contraction | c.COMME | determiner | infinitive | c.NUMBER | c.QUE
PARTICIPLES = [
    # A participle is a verb after an auxiliary, before a complement, or in a clause of its own.
    c.retag(c.PARTICIPIAL, c.PARTICIPLE, after=c.HAVE + after_verb),
    c.retag(
        c.PARTICIPIAL,
        c.PARTICIPLE,
        before=adverb.star + (c.PAR | c.TO | c.CONTRACTION | c.PREPOSITION | c.EN),
    ),
    c.retag(
        c.PARTICIPIAL | participle,
        c.VERBAL,
        after=c.START + determiner + noun,
        before=c.COMMA + simple_group + clitics + finite,
    ),
    c.retag(
        participle,
        c.ADJECTIVE,
        after=determiner + degree.star | c.DEGREE + c.DEGREE.ques,
        unless_after=c.HAVE + after_verb,
    ),
    c.retag(
        participle,
        c.ATTRIBUTE,
        unless_after=auxiliary
        + after_verb
        + (participle + after_verb + (c.AND | c.COMMA) + after_verb).star,
        unless_before=adverb.star + pause + complement
        | c.ADVERB
        | c.PLACE_OR_TIME
        | participle
        | name
        | c.QUOTE + word,
    ),
    c.retag(c.GERUND, c.ATTRIBUTE, after=noun, before=c.STOP | c.COMMA | c.END | c.AND | finite),
]

transitive = (
    c.FINITE
    | c.INFINITIVE
    | c.GERUND
    | c.HAVE
    | c.PRESENTATIVE
    | c.HAVE + after_verb + c.PARTICIPLE
)
reflexive = c.REFLEXIVE + clitic.star + verb + after_verb
PARTITIVES = [
    # Du, des and de la are determiners at the start of an object, or of a subject.
    c.retag(c.OF_THE, c.PARTITIVE, after=transitive + after_verb, unless_after=reflexive),
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=transitive + after_verb,
        unless_after=reflexive,
        before=c.ARTICLE + word | adjective + noun,
    ),
    c.retag(
        c.OF_THE, c.PARTITIVE, after=(c.BE | subordinator | c.QUEL | c.QUI | c.OPENING) + after_verb
    ),
    c.retag(
        c.PARTITIVE, c.OF_THE, after=(c.DE_FINITE | c.DE_INFINITIVE | c.DE_PARTICIPLE) + after_verb
    ),
    # So is de after a negation or a quantity: il ne vend pas de pain.
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=transitive + after_verb + (c.NEGATION | c.MORE | c.DEGREE) + after_verb,
        unless_after=reflexive,
        before=adjective.star + plain_noun,
    ),
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=c.NE + c.CLITIC.star + (c.FINITE | c.HAVE) + after_verb + c.PARTICIPLE.ques,
        before=adjective.star + plain_noun,
    ),
    c.retag(
        c.DETERMINER_DE, c.DE, after=(c.DE_FINITE | c.DE_INFINITIVE | c.DE_PARTICIPLE) + after_verb
    ),
    c.retag(c.DETERMINER_DE, c.DE, before=clitics + infinitive),
]

NOUN_GROUPS = [
    # Jeune and petit are adjectives before a noun, and then make a noun of a last adjective.
    c.retag(c.PRENOMINAL_NOUN, c.PRENOMINAL, before=plain_noun | c.PRENOMINAL),
    c.retag(
        c.ADJECTIVE,
        c.NOUN,
        after=(determiner | contraction | preposition) + c.PRENOMINAL,
        unless_before=noun,
    ),
    # An adjective that follows a noun does not belong to the next one.
    c.retag(adjective, c.ATTRIBUTE, after=(noun | c.ATTRIBUTE) + (adverb | c.QUOTE).star),
    c.retag(
        c.ADJECTIVE | c.PARTICIPIAL,
        c.ATTRIBUTE,
        after=c.ATTRIBUTE + (c.AND | c.COMMA) | verb + after_verb,
    ),
    # Nor does the article of a superlative: les rues les plus sombres.
    c.retag(
        c.ARTICLE,
        c.LINK,
        after=noun | c.ATTRIBUTE,
        before=c.MORE + (epithet | participle),
        unless_before=c.MORE + epithet + noun,
    ),
    c.retag(c.CAPITALISED, c.NAME, before=c.NAME, unless_after=c.START),
    c.retag(c.CAPITALISED, c.NAME, after=c.NAME),
    # A rough number is a determiner where no preposition can stand: près de cent élèves dorment.
    c.retag(c.AROUND, c.QUANTIFIER, before=c.NUMBER),
    c.retag(
        c.BETWEEN | c.DE,
        c.QUANTIFIER,
        after=c.START,
        before=c.NUMBER + (c.AND | c.TO) + c.NUMBER + no_verb + finite,
        unless_before=no_verb + c.COMMA,
    ),
    c.retag(c.AND | c.TO, c.LINK, after=c.QUANTIFIER + c.NUMBER, before=c.NUMBER),
    c.retag(
        c.COMME,
        c.CONJUNCTION,
        after=opening | c.COMMA | c.AND | c.CONJUNCTION,
        before=simple_group + clitics + finite,
    ),
]

RULES = CLOSED_CLASSES + PRONOUNS + SPEECH + QUE + PARTICIPLES + PARTITIVES + NOUN_GROUPS

number = c.NUMBER.plus + (c.LINK + c.NUMBER.plus).ques
epithets = epithet + ((c.AND | c.COMMA).ques + epithet).star
date = c.WEEKDAY.ques + (c.NUMBER | c.PRENOMINAL).ques + c.MONTH + c.NUMBER.ques
numbered = (c.WEEKDAY | c.NUMBERED | c.HOUR) + c.NUMBER
head = (
    common_noun | c.TITLE.star + name.plus | c.TITLE + c.CAPITALISED | date | numbered
) + c.DEICTIC.ques
nominal = number.ques + (epithets + gap).ques + number.ques + head
# A determiner needs no noun: la verte, les deux, le plus beau.
determined = (
    gap + (nominal | number.ques + epithet | number | c.PRONOUN | infinitive)
    | c.QUOTE + nominal + c.QUOTE
)
determiners = (
    c.TOUT.ques + determiner
    | (c.DETERMINER_DE | c.QUANTIFIER) + definite
    | definite + (c.QUANTIFIER | c.DETERMINER)
    | c.SUPERLATIVE
)
pronoun = (
    c.TOUT.ques + (c.PRONOUN | c.CE) + c.DEICTIC.ques
    | c.QUI
    | c.QUEL
    | c.TOUT
    | c.QUOI
    | c.ARTICLE.ques + c.ONE
)
bare = (
    c.TOUT.ques
    + number.ques
    + (adjective + (c.AND.ques + adjective).star).ques
    + number.ques
    + head
    | number
    | pronoun
)
noun_group = determiners + determined | bare
place_or_time = degree.ques + c.PLACE_OR_TIME | degree | c.WHERE
negation = c.NE + (adverb | c.PRONOUN).star

CHUNKS = {
    "NV": subject.ques + clitics + verb + c.ENCLITIC.star | negation + clitic.star + infinitive,
    "PV": preposition + gap + (negation | adverb.star | c.TOUT) + clitic.star + gap + infinitive
    | c.EN + clitics + gerund,
    "GR": adverb | c.ADVERB_QUE | c.SUPERLATIVE,
    "GA": adjective
    | c.ATTRIBUTE
    | (c.SUPERLATIVE | c.LINK + c.MORE) + (epithet | c.ATTRIBUTE | participle),
    "GN": noun_group | c.RELATIVE_QUE,
    "GP": (preposition | c.COMME) + gap + c.ABOUT.ques + (noun_group | nominal | place_or_time)
    | preposition + (c.DE + noun_group | epithet | c.DETERMINER)
    | preposition.ques + contraction + c.TOUT.ques + (determined | c.PLACE_OR_TIME)
    | c.PREPOSITIONAL
    | c.WHERE,
}
