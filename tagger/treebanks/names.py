"""The treebanks that have a short name. The release's file names start with that name."""

import re

from ..errors import InputError

# By language code: the language, then its treebanks, as their repositories spell them.
_TREEBANKS = {
    "ar": "Arabic PADT",
    "bg": "Bulgarian BTB",
    "ca": "Catalan AnCora",
    "cs": "Czech CAC FicTree PUD",
    "da": "Danish DDT",
    "de": "German GSD LIT PUD",
    "el": "Greek GDT",
    "en": "English Atis EWT GUM LinES ParTUT PUD",
    "es": "Spanish AnCora GSD PUD",
    "et": "Estonian EDT EWT",
    "fa": "Persian PerDT Seraji",
    "fi": "Finnish FTB PUD TDT",
    "fr": "French FQB GSD ParisStories ParTUT PUD Rhapsodie Sequoia",
    "ga": "Irish IDT",
    "gl": "Galician CTG TreeGal",
    "he": "Hebrew HTB IAHLTwiki",
    "hi": "Hindi HDTB PUD",
    "hr": "Croatian SET",
    "hu": "Hungarian Szeged",
    "id": "Indonesian CSUI GSD PUD",
    "is": "Icelandic IcePaHC Modern PUD",
    "it": "Italian ISDT ParTUT PoSTWITA PUD VIT",
    "ja": "Japanese GSD PUD",
    "ko": "Korean GSD Kaist PUD",
    "la": "Latin ITTB LLCT Perseus PROIEL UDante",
    "lt": "Lithuanian ALKSNIS HSE",
    "lv": "Latvian LVTB",
    "mt": "Maltese MUDT",
    "nl": "Dutch Alpino LassySmall",
    "no": "Norwegian Bokmaal Nynorsk",
    "pl": "Polish LFG PDB PUD",
    "pt": "Portuguese Bosque GSD PUD",
    "ro": "Romanian Nonstandard RRT",
    "ru": "Russian GSD PUD SynTagRus",
    "sk": "Slovak SNK",
    "sl": "Slovenian SSJ SST",
    "sr": "Serbian SET",
    "sv": "Swedish LinES PUD Talbanken",
    "ta": "Tamil TTB",
    "te": "Telugu MTG",
    "tr": "Turkish BOUN IMST Kenet Penn PUD",
    "uk": "Ukrainian IU",
    "zh": "Chinese GSD GSDSimp PUD",
}
REPOSITORIES = {
    f"{code}_{treebank.lower()}": f"UD_{names.split()[0]}-{treebank}"
    for code, names in _TREEBANKS.items()
    for treebank in names.split()[1:]
}


def find_repository(name: str, repository: str | None = None) -> str:
    if repository is None and name not in REPOSITORIES:
        raise InputError(
            f"there is no treebank {name!r} in `tagchain download --list`; for another one, add "
            "its repository, as in: tagchain download eu_bdt --repository UD_Basque-BDT"
        )
    repository = repository or REPOSITORIES[name]
    if not re.fullmatch(r"[a-z]+_[a-z0-9]+ UD_[\w-]+", f"{name} {repository}", re.ASCII):
        raise InputError("a treebank's name is like eu_bdt, and its repository like UD_Basque-BDT")
    return repository
