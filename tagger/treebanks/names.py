"""The treebanks that are known by name. The release's file names start with that name."""

import re
from difflib import get_close_matches

from ..errors import InputError

# By language code: the language, then its treebanks, as their repositories spell them.
# The first is the language's default: a large one of general prose that trains in minutes.
_TREEBANKS = {
    "af": "Afrikaans AfriBooms",
    "ar": "Arabic PADT PUD",
    "be": "Belarusian HSE",
    "bg": "Bulgarian BTB",
    "ca": "Catalan AnCora",
    "cop": "Coptic Scriptorium",
    "cs": "Czech CAC CLTT FicTree PDTC PUD",
    "cu": "Old_Church_Slavonic PROIEL",
    "cy": "Welsh CCG",
    "da": "Danish DDT",
    "de": "German GSD HDT LIT PUD",
    "el": "Greek GDT GUD",
    "en": "English EWT Atis GUM LinES ParTUT PUD",
    "es": "Spanish AnCora GSD PUD",
    "et": "Estonian EDT EWT",
    "eu": "Basque BDT",
    "fa": "Persian PerDT Seraji",
    "fi": "Finnish TDT FTB PUD",
    "fo": "Faroese FarPaHC",
    "fr": "French GSD FQB ParisStories ParTUT PUD Rhapsodie Sequoia",
    "fro": "Old_French PROFITEROLE",
    "ga": "Irish IDT",
    "gd": "Scottish_Gaelic ARCOSG",
    "gl": "Galician TreeGal CTG",
    "got": "Gothic PROIEL",
    "grc": "Ancient_Greek PROIEL Perseus PTNK",
    "gv": "Manx Cadhan",
    "hbo": "Ancient_Hebrew PTNK",
    "he": "Hebrew HTB IAHLTwiki",
    "hi": "Hindi HDTB PUD",
    "hr": "Croatian SET",
    "hu": "Hungarian Szeged",
    "hy": "Armenian ArmTDP",
    "id": "Indonesian GSD CSUI PUD",
    "is": "Icelandic Modern IcePaHC PUD",
    "it": "Italian ISDT ParTUT PoSTWITA PUD VIT",
    "ja": "Japanese GSD GSDLUW PUD",
    "ka": "Georgian GLC",
    "ko": "Korean Kaist GSD PUD",
    "ky": "Kyrgyz KTMU",
    "la": "Latin PROIEL ITTB LLCT Perseus UDante",
    "lt": "Lithuanian ALKSNIS HSE",
    "lv": "Latvian LVTB",
    "lzh": "Classical_Chinese Kyoto",
    "mr": "Marathi UFAL",
    "mt": "Maltese MUDT",
    "nl": "Dutch Alpino LassySmall",
    "no": "Norwegian Bokmaal Nynorsk",
    "orv": "Old_East_Slavic TOROT",
    "pcm": "Naija NSC",
    "pl": "Polish PDB LFG PUD",
    "pt": "Portuguese Bosque GSD PUD",
    "ro": "Romanian RRT Nonstandard",
    "ru": "Russian SynTagRus GSD PUD Taiga",
    "sa": "Sanskrit Vedic",
    "sk": "Slovak SNK",
    "sl": "Slovenian SSJ SST",
    "sme": "North_Sami Giella",
    "sq": "Albanian STAF",
    "sr": "Serbian SET",
    "sv": "Swedish Talbanken LinES PUD",
    "ta": "Tamil TTB",
    "te": "Telugu MTG",
    "tr": "Turkish BOUN IMST Kenet Penn PUD",
    "ug": "Uyghur UDT",
    "uk": "Ukrainian IU",
    "ur": "Urdu UDTB",
    "vi": "Vietnamese VTB",
    "wo": "Wolof WTB",
    "xcl": "Classical_Armenian CAVaL",
    "zh": "Chinese GSDSimp GSD PUD",
}
REPOSITORIES = {
    f"{code}_{treebank.lower()}": f"UD_{names.split()[0]}-{treebank}"
    for code, names in _TREEBANKS.items()
    for treebank in names.split()[1:]
}
DEFAULTS = {code: f"{code}_{names.split()[1].lower()}" for code, names in _TREEBANKS.items()}
DEFAULTS |= {"nb": "no_bokmaal", "nn": "no_nynorsk"}  # as spaCy names them
TEST_ONLY = {name for name in REPOSITORIES if name.endswith("_pud")} | {"de_lit", "fr_fqb"}
TRAINING_PARTS = {
    "cs_pdtc": ("ca", "ct", "ft", "la", "lt", "ma", "mt", "st", "va", "wt0", "wt1", "wt2"),
    "de_hdt": ("a-1", "a-2", "b-1", "b-2"),
    "ru_syntagrus": ("a", "b", "c"),
}
"""Training files too large for a repository are cut, and the parts follow no one pattern."""


def find_repository(name: str, repository: str | None = None, command: str = "download") -> str:
    """The repository of a treebank. `command` is the one that the error message suggests."""
    if repository is None and name not in REPOSITORIES:
        close = get_close_matches(name.lower(), [*DEFAULTS, *REPOSITORIES], n=1, cutoff=0.75)
        languages = (code for code, names in _TREEBANKS.items() if name.title() == names.split()[0])
        guess = next(languages, None) or next(iter(close), None)
        raise InputError(
            f"there is no treebank {name!r} in `tagchain {command} --list`"
            + (f" (is it {guess}?)" if guess else "")
            + f"; for another one, add its repository, as in: tagchain {command} hy_bsut "
            "--repository UD_Armenian-BSUT"
        )
    repository = repository or REPOSITORIES[name]
    if not re.fullmatch(r"[a-z]+_[a-z0-9]+ UD_[\w-]+", f"{name} {repository}", re.ASCII):
        raise InputError("a treebank's name is like eu_bdt, and its repository like UD_Basque-BDT")
    return repository


def language_of(name: str) -> str:
    """The language of a known treebank, in English."""
    return REPOSITORIES[name].removeprefix("UD_").partition("-")[0].replace("_", " ")
