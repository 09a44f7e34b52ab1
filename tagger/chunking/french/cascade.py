"""The EASy constituents of French, over the categories of categories.toml.

RULES run in order, and each changes the category of some forms in context. CHUNKS then marks,
from left to right, the longest constituent that it can.
"""

from tagchain.chunking.notation import Notation

c = Notation(__file__)

# Classes of categories
adverb = c.ADVERB | c.DEGREE | c.MORE | c.NEGATION | c.PLACE_OR_TIME | c.ABOUT | c.DONC | c.WHY
degree = c.DEGREE | c.MORE | c.SUPERLATIVE
adjective = c.ADJECTIVE | c.PRENOMINAL | c.PARTICIPIAL | c.BON
plain_noun = c.NOUN | c.FACT | c.NUMBERED | c.HOUR | c.PRENOMINAL_NOUN
common_noun = plain_noun | c.CAPITALISED | c.MONTH | c.WEEKDAY | c.TITLE
name = c.NAME | c.FOREIGN
noun = common_noun | name
word = noun | adjective
definite = c.DETERMINER | c.ARTICLE | c.THIS | c.POSSESSIVE
determiner = definite | c.ONE | c.SEVERAL | c.PARTITIVE | c.DETERMINER_DE | c.QUANTIFIER | c.QUEL
preposition = c.PREPOSITION | c.DE | c.EN | c.PAR | c.TO | c.BETWEEN | c.BEFORE | c.AROUND
contraction = c.CONTRACTION | c.OF_THE
finite = c.FINITE | c.DE_FINITE | c.BE | c.HAVE
infinitive = c.INFINITIVE | c.DE_INFINITIVE | c.AUXILIARY_INFINITIVE
gerund = c.GERUND | c.DE_GERUND | c.AUXILIARY_GERUND
participle = c.PARTICIPLE | c.DE_PARTICIPLE
auxiliary = c.BE | c.HAVE | c.BEEN | c.AUXILIARY_INFINITIVE | c.AUXILIARY_GERUND
verb = finite | infinitive | gerund | participle | c.VERBAL | c.BEEN | c.PRESENTATIVE
subject = c.SUBJECT | c.SUBJECT_CE
clitic = c.CLITIC | c.REFLEXIVE | c.NOUS | c.LUI
enclitic = c.ENCLITIC | c.ENCLITIC_CE
que = c.QUE | c.RELATIVE_QUE | c.ADVERB_QUE
subordinator = c.CONJUNCTION | c.SUBORDINATOR | c.SI | c.WHEN | c.WHERE | c.QUE | c.RELATIVE_QUE
opening = c.START | c.STOP | c.OPENING | c.PUNCTUATION | c.INTERJECTION

# Stretches that contexts pass over
clitics = c.NE.ques + clitic.star
tensed = clitics + finite
pause = c.HESITATION.star
gap = (c.HESITATION | c.QUOTE | c.FALSE_START).star
asides = (adverb | enclitic | c.HESITATION | c.TOUT | c.ADVERB_QUE | c.QUOTE).star
same_clause = (c.ANY - (finite | subordinator | c.STOP | c.QUI)).star
epithet = (degree | c.ADVERB).star + adjective
simple_group = determiner.ques + (adjective | c.NUMBER).star + noun.plus | c.PRONOUN

# Closed classes settle some tags, whatever the tagger thought.
lookalike = plain_noun | c.ADJECTIVE | participle
before_object = determiner | word | c.NUMBER | c.PRONOUN | c.TOUT | c.CE | c.QUOI | c.WEAK_SUBJECT
before_object |= clitic | infinitive | c.PLACE_OR_TIME | c.DE | c.OF_THE | c.ABOUT | c.MORE
CLOSED_CLASSES = [
    # A subject clitic leads to a verb: je la ferme.
    c.retag(
        c.ARTICLE | c.EN | c.POSSESSIVE,
        c.CLITIC,
        after=(c.SUBJECT | c.NE) + clitics,
        before=word | verb | clitic | c.EN,
    ),
    c.retag(lookalike, c.FINITE, after=c.SUBJECT + clitics | c.NE + clitic.star),
    c.retag(c.ARTICLE, c.CLITIC, before=c.PRESENTATIVE | c.BE | c.HAVE),
    c.retag(c.EN, c.CLITIC, before=finite),
    c.retag(c.THIS, c.CE, before=c.NE | c.BE | c.QUI | que | c.PREPOSITIONAL),
    # A determiner leads to a noun: le son, un ton.
    c.retag(c.POSSESSIVE, c.NOUN, after=determiner | contraction),
    # De with a capital is part of a name that it stands inside.
    c.retag(c.PARTICLE, c.NAME, after=c.NAME | c.TITLE, before=c.NAME),
    c.retag(c.PARTICLE, c.DE),
    # Si, tout and avant as adverbs: si vite, tout en riant, la veille ou avant.
    c.retag(c.SI, c.DEGREE, before=(adjective - c.BON) | participle | c.ADVERB | c.PLACE_OR_TIME),
    c.retag(
        c.TOUT,
        c.DEGREE,
        before=epithet | participle | c.EN + clitics + gerund | c.PLACE_OR_TIME,
        unless_before=adjective + noun,
    ),
    c.retag(c.BEFORE, c.PLACE_OR_TIME, unless_before=gap + before_object),
]

PRONOUNS = [
    # Nous, lui and elle are clitics next to their verb, unless a preposition governs them.
    c.retag(c.NOUS | c.LUI, c.PRONOUN, unless_before=clitics + gap + verb),
    c.retag(c.WEAK_SUBJECT | c.NOUS | c.LUI, c.PRONOUN, after=preposition, before=tensed),
    c.retag(c.WEAK_SUBJECT | c.CE, c.SUBJECT_CE, before=tensed),
    c.retag(c.NOUS, c.SUBJECT, before=c.NE),
    c.retag(c.WEAK_SUBJECT, c.PRONOUN),
    # Où and quand are adverbs when they ask a question.
    c.retag(c.WHERE, c.PLACE_OR_TIME, after=opening | verb | enclitic | c.PLACE_OR_TIME),
    c.retag(c.WHEN, c.PLACE_OR_TIME, before=finite | same_clause + finite + enclitic),
    c.retag(c.WHEN, c.PLACE_OR_TIME, after=preposition),
]

# Discourse markers, list numbers and the first of two tries at a word stay outside.
des, de = c.PARTITIVE | c.OF_THE, c.DE | c.DETERMINER_DE
OUTSIDERS = [
    c.retag(
        c.BON,
        c.INTERJECTION,
        unless_after=verb | determiner | contraction | preposition | degree | c.NEGATION,
        unless_before=noun,
    ),
    c.retag(c.QUOI, c.INTERJECTION, after=word | c.ADVERB, before=c.END),
    c.retag(c.DONC, c.CONJUNCTION, unless_after=verb | enclitic | c.NEGATION),
    c.retag(c.WHY, c.CONJUNCTION, after=c.SUBJECT_CE + c.BE),
    c.retag(c.TOUT, c.CONJUNCTION, before=c.COMME, unless_after=verb + enclitic.ques),
    c.retag(c.NUMBER, c.PUNCTUATION, after=c.START | c.STOP, before=c.STOP | c.CLOSING),
    c.retag(
        subject | c.BE,
        c.FALSE_START,
        before=c.BE.ques + pause + c.SUBJECT_CE + c.BE,
        unless_after=c.QUI | c.SUBJECT,
    ),
    *(
        c.retag(repeated, c.FALSE_START, before=pause + repeated)
        for repeated in (c.BE, c.QUI, c.ONE, definite, des)
    ),
    c.retag(de, c.FALSE_START, before=pause + de, unless_before=de + adjective),
]

no_negation = c.ANY - (finite | que | c.STOP | c.QUI | c.NEGATION | degree | c.CONJUNCTION)
clause = (subject | simple_group) + tensed
QUE = [
    # After est-ce it is a conjunction, and in a cleft sentence it takes up the GP.
    c.retag(que, c.SUBORDINATOR, after=c.BE + c.ENCLITIC_CE),
    c.retag(
        que,
        c.PREPOSITIONAL,
        after=c.SUBJECT_CE + c.NE.ques + c.BE + adverb.star + preposition + simple_group,
    ),
    c.retag(que, c.RELATIVE_QUE, after=c.CE, unless_after=c.TO + c.CE),
    # It restricts a verb that has ne and no other negation, unless it opens a clause.
    c.retag(que, c.ADVERB_QUE, after=c.NE + clitic.star + verb + no_negation.star),
    c.retag(c.QUE, c.ADVERB_QUE, after=c.NEGATION, before=determiner | preposition | contraction),
    c.retag(c.ADVERB_QUE, c.QUE, before=subject | c.NOUS | simple_group + tensed),
    # After a noun, it is the object of a verb that has no other.
    c.retag(
        c.QUE,
        c.RELATIVE_QUE,
        after=((noun - c.FACT) | c.PRONOUN) + (epithet | participle).star + pause,
        before=(subject | simple_group).ques + clitics + (c.FINITE | c.HAVE),
        unless_before=clause
        + (asides + (participle | infinitive)).star
        + asides
        + (determiner | c.QUE | c.NUMBER),
    ),
]

# A participle is a verb after an auxiliary, before a complement, or in a clause of its own.
oblique = c.PAR | c.TO | c.CONTRACTION | c.PREPOSITION | c.EN
complement = preposition | contraction | c.COMME | determiner | infinitive | c.NUMBER | c.QUE
PARTICIPLES = [
    c.retag(c.PARTICIPIAL, c.PARTICIPLE, after=auxiliary + asides, unless_after=degree),
    c.retag(c.PARTICIPIAL, c.PARTICIPLE, before=adverb.star + oblique),
    c.retag(
        c.PARTICIPIAL | participle,
        c.VERBAL,
        after=c.START + determiner + noun,
        before=c.COMMA + clause,
    ),
    c.retag(participle, c.ADJECTIVE, after=determiner + degree.star),
    c.retag(
        participle,
        c.ATTRIBUTE,
        unless_after=auxiliary + asides + (participle + asides + (c.AND | c.COMMA) + asides).star,
        unless_before=adverb.star + pause + complement
        | c.ADVERB
        | c.PLACE_OR_TIME
        | participle
        | c.QUOTE.ques + noun,
    ),
    c.retag(c.GERUND, c.ATTRIBUTE, after=noun, before=c.STOP | c.COMMA | c.END | c.AND | finite),
]

# Du, des and de la are determiners where an object or a subject starts.
transitive = c.FINITE | c.INFINITIVE | c.GERUND | c.HAVE | c.PRESENTATIVE
transitive |= c.HAVE + asides + c.PARTICIPLE
reflexive = c.REFLEXIVE + clitic.star + verb + asides
takes_de = (c.DE_FINITE | c.DE_INFINITIVE | c.DE_GERUND | c.DE_PARTICIPLE) + asides
PARTITIVES = [
    c.retag(c.OF_THE, c.PARTITIVE, after=transitive + asides, unless_after=reflexive),
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=transitive + asides,
        unless_after=reflexive,
        before=c.ARTICLE + word | adjective + noun,
    ),
    c.retag(c.PARTITIVE, c.OF_THE, after=takes_de),
    c.retag(
        c.OF_THE,
        c.PARTITIVE,
        after=(c.PARTITIVE | c.DETERMINER_DE + c.ARTICLE) + word.plus + (c.AND | c.COMMA),
    ),
    # So is de after a negation or a quantity: il ne vend pas de pain.
    c.retag(
        c.DE,
        c.DETERMINER_DE,
        after=transitive + asides + (c.NEGATION | c.MORE | c.DEGREE) + asides
        | c.NE + c.CLITIC.star + transitive + asides,
        unless_after=reflexive,
        before=adjective.star + plain_noun,
    ),
    c.retag(c.DETERMINER_DE, c.DE, after=takes_de),
    c.retag(c.DETERMINER_DE, c.DE, before=clitics + infinitive),
]

NOUN_GROUPS = [
    # Jeune is an adjective before a noun; the last of two adjectives after a determiner is a noun.
    c.retag(c.PRENOMINAL_NOUN, c.PRENOMINAL, before=plain_noun | c.PRENOMINAL),
    c.retag(
        c.ADJECTIVE,
        c.NOUN,
        after=(determiner | contraction | preposition) + adjective,
        unless_before=noun,
    ),
    # A noun is not coordinated with an adjective that has its own noun: un calme et doux matin.
    c.retag(c.NOUN, c.ADJECTIVE, after=determiner, before=c.AND + c.ADJECTIVE + noun),
    # An adjective that follows a noun or a verb does not belong to the next noun.
    c.retag(adjective, c.ATTRIBUTE, after=(noun | c.ATTRIBUTE) + (adverb | c.QUOTE).star),
    c.retag(
        c.ADJECTIVE | c.PARTICIPIAL,
        c.ATTRIBUTE,
        after=c.ATTRIBUTE + (c.AND | c.COMMA) | verb + adverb.star,
    ),
    # Nor does the article of a superlative: les rues les plus sombres.
    c.retag(
        c.ARTICLE | des,
        c.LINK,
        after=noun | c.ATTRIBUTE,
        before=c.MORE + (epithet | participle),
        unless_before=c.MORE + epithet + noun,
    ),
    # A capitalised noun next to a name is part of it.
    c.retag(c.CAPITALISED, c.NAME, before=c.NAME, unless_after=c.START),
    c.retag(c.CAPITALISED, c.NAME, after=c.NAME),
    # A rough number is a determiner: près de cent, plus de mille, entre cinq et dix.
    c.retag(c.AROUND, c.QUANTIFIER, before=c.NUMBER),
    c.retag(c.MORE, c.QUANTIFIER, before=de + c.NUMBER),
    c.retag(de, c.LINK, after=c.QUANTIFIER, before=c.NUMBER),
    c.retag(
        c.BETWEEN | c.DE,
        c.QUANTIFIER,
        after=c.START,
        before=c.NUMBER + (c.AND | c.TO) + c.NUMBER + noun + same_clause + finite,
        unless_before=same_clause + c.COMMA,
    ),
    c.retag(c.AND | c.TO, c.LINK, after=c.QUANTIFIER + c.NUMBER, before=c.NUMBER),
    # Comme is a preposition unless it opens a clause.
    c.retag(c.COMME, c.CONJUNCTION, after=opening | c.COMMA | c.AND | c.CONJUNCTION, before=clause),
]

RULES = CLOSED_CLASSES + PRONOUNS + OUTSIDERS + QUE + PARTICIPLES + PARTITIVES + NOUN_GROUPS

number = c.NUMBER.plus + (c.LINK + c.NUMBER.plus).ques
date = c.WEEKDAY.ques + (c.NUMBER | c.PRENOMINAL).ques + c.MONTH + c.NUMBER.star
numbered = (c.WEEKDAY | c.NUMBERED | c.HOUR) + c.NUMBER
names = c.TITLE.star + name.plus | c.TITLE + c.CAPITALISED
head = (common_noun | names | date | numbered) + c.DEICTIC.ques
epithets = epithet + ((c.AND | c.COMMA).ques + epithet).star
nominal = number.ques + (epithets + gap).ques + number.ques + head
# A determiner needs no noun: la verte, les deux, le plus beau.
determined = gap + (nominal | number.ques + epithet | number | c.PRONOUN | infinitive)
determined |= c.QUOTE + nominal + c.QUOTE
determiners = c.TOUT.ques + determiner | c.SUPERLATIVE | definite + (c.QUANTIFIER | c.SEVERAL)
determiners |= (c.DETERMINER_DE | c.QUANTIFIER) + definite | c.QUANTIFIER + c.LINK
pronoun = c.TOUT.ques + (c.PRONOUN | c.CE) + c.DEICTIC.ques | c.ARTICLE.ques + c.ONE
pronoun |= c.QUI | c.QUEL | c.TOUT | c.QUOI
adjectives = adjective + (c.AND.ques + adjective).star
bare = c.TOUT.ques + number.ques + adjectives.ques + number.ques + head
noun_group = determiners + determined | bare | number | pronoun
place_or_time = degree.ques + c.PLACE_OR_TIME | degree | c.WHERE
negation = c.NE + (adverb | c.PRONOUN).star
introducer = (
    preposition | c.COMME | preposition + c.DE | (c.DE | c.EN) + (c.PREPOSITION | c.TO)
) + gap

CHUNKS = {
    "NV": subject.ques + clitics + verb + enclitic.star | negation + clitic.star + infinitive,
    "PV": preposition + gap + (negation | adverb.star | c.TOUT) + clitic.star + gap + infinitive
    | c.EN + clitics + gerund,
    "GR": adverb | c.ADVERB_QUE | c.SUPERLATIVE,
    "GA": adjective
    | c.ATTRIBUTE
    | (c.SUPERLATIVE | c.LINK + c.MORE) + (epithet | c.ATTRIBUTE | participle),
    "GN": noun_group | c.RELATIVE_QUE,
    "GP": introducer + (c.ABOUT | c.DEGREE).ques + (noun_group | nominal | place_or_time)
    | preposition + epithet
    | preposition.ques + contraction + c.TOUT.ques + (determined | c.PLACE_OR_TIME)
    | c.PREPOSITIONAL
    | c.WHERE,
}
