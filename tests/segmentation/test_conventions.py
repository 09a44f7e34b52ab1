import unicodedata

import pytest

from tagchain.core.normalisation import normalise
from tagchain.segmentation.segmenter import Segmenter

PROSE = (
    "L'eau qu'il boit [sic] est froide ! Où a-t-on dormi ? M. Noël doit 12 500 euros à sa soeur. "
    'Elle dit : "C\'est fini..." Peut-être dort-il là-bas.'
)


def split(segmenter, text, **options):
    return [sentence.forms for sentence in segmenter.segment([text], **options)]


def plain(sentences):
    return [[normalise(form).lower() for form in forms] for forms in sentences]


@pytest.mark.parametrize(
    "marked",
    [
        "L’|eau qu’|il boit [|sic|] est froide|.",
        "Peut-être dort|-il là-bas|.",
        "Où a|-t-on dormi ?",
        "Rends|-le|-moi aujourd'hui au rendez-vous d'|Aix-la-Chapelle|.",
        "« Tu viens ? » demanda|-t-elle|.",
        "Ah ! fit|-il|, les élu(e)s de J.-P. Roux|, etc. partent|.",
        "Zorglub's dog shouldn't bark at 3:30 p.m. on Jan. 5|.",
        "Dr. Lee|, Ph.D.|, paid $|1,200.50 (|5|%|) in the U.S. today|!!",
        "1|. Ask @ada about #maps|...",
        "Привет|, как дела|?",
        "यह किताब अच्छी है|।",
        "هل قرأتَ الكتاب|؟",
    ],
)
def test_default_tokens_of_one_sentence(marked):
    expected = marked.replace("|", " ").split()
    assert split(Segmenter.default(), marked.replace("|", "")) == [expected]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Il pleut.", "Il neige !", "Vraiment ?", "Oui…", "Bon."],
        ["« Non. »", "Puis il part.", "« Adieu. »"],
        ['"Go."', "She left.", "(He stayed.)", '"Why?"'],
        ["We sell pens, ink, etc.", "Mr. Roux buys them.", "So do I.", "Fine."],
        ["Er sagt: »Nein.«", "Sie geht.", "»Gut«, sagt er."],
        ["Llueve.", "¿Vienes?"],
        ["IL Y EN A.", "ELLE LE SAIT, PAUL AUSSI."],
    ],
)
def test_default_sentences(sentences):
    found = Segmenter.default().segment([" ".join(sentences)])
    assert [sentence.text for sentence in found] == sentences


@pytest.mark.parametrize(
    "token",
    [
        "https://example.org/a-b_(c)?x=1&y=2#z",
        "www.rive-sud.example.be/plan",
        "rive-sud.org/plan",
        "anne-marie.roux+x@rive-sud.example",
        "3.14",
        "1,000.50",
        "👨‍👩‍👧",
        "👍🏽",
        "🇫🇷",
        "❤️",
        "1️⃣",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        ";-)",
    ],
)
def test_stays_whole(segmenter, token):
    assert split(segmenter, f"Voir ({token} ici), ou {token}.") == [
        ["Voir", "(", token, "ici", ")", ",", "ou", token, "."]
    ]


def test_emoji_part_from_words_and_each_other(segmenter):
    assert split(segmenter, "oui🇫🇷🇩🇪😀😀") == [["oui", "🇫🇷", "🇩🇪", "😀", "😀"]]


@pytest.mark.parametrize(
    "variant",
    [
        PROSE.replace("'", "’"),
        PROSE.replace('"C', "“C").replace('."', ".”"),
        PROSE.replace('"C', "«\u00a0C").replace('."', ".\u00a0»"),
        PROSE.replace("oe", "œ").replace("fi", "ﬁ").replace("...", "…"),
        PROSE.replace("-", "\u2011").replace("froide", "froi\u00adde"),
        PROSE.replace(" !", "\u202f!").replace(" :", "\u00a0:").replace("12 ", "12\u00a0"),
        PROSE.replace(" e", "\u2028e"),
        unicodedata.normalize("NFD", PROSE),
        PROSE.upper(),
        *(PROSE.replace(" ", end).replace(f"12{end}", "12 ") for end in ("\n", "\r\n", " \r")),
    ],
)
def test_typography_and_wrapping_change_nothing(segmenter, variant):
    assert plain(split(segmenter, variant)) == plain(split(segmenter, PROSE))


@pytest.mark.parametrize("blank", ["\n\n", "\r\n\r\n", "\n \t\n\n", "\r\r"])
def test_a_blank_line_ends_a_sentence(segmenter, blank):
    assert split(segmenter, f"un titre{blank}du texte") == [["un", "titre"], ["du", "texte"]]


def test_each_line_is_one_sentence(segmenter):
    found = split(segmenter, "Oui. Non\u2028!\r\n\n  \nbon\nfin", lines=True)
    assert found == [["Oui", ".", "Non", "!"], ["bon"], ["fin"]]


@pytest.mark.parametrize("space", ["\n", "\u2028", "\t", "  "])
def test_only_a_plain_or_no_break_space_enters_a_number(trained, space):
    assert split(trained, f"12{space}500 euros") == [["12", "500", "euros"]]
