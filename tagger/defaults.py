"""Default settings and limits. The commands import this for their help, so it imports nothing."""

# Kernel source: compiled code reads what is defined here.

RULE_LENGTH = 12
COMPARED_LENGTHS = (3, 12)
MIN_COUNT = 3
SEED = 0
TAGSETS = ("upos", "xpos", "upos+feats", "all")
WEIGHTINGS = ("learned", "counts", "strict")
ENGINES = ("fast", "openfst")
EXPORT_FORMATS = ("binary", "text", "dot")
TREEBANK_RELEASE = "2.16"
TREEBANK_ADDRESS = "https://raw.githubusercontent.com/UniversalDependencies"

MAX_RULE_LENGTH = 32
MAX_WORD_CHARACTERS = 10_000
MAX_SENTENCE_WORDS = 200_000
MAX_LINE_CHARACTERS = 64_000_000
MAX_TAGS = 10_000
MAX_N_BEST = 10_000
MAX_MODEL_BYTES = 2 << 30
MAX_EXPORT_BYTES = 300_000_000
MAX_DRAWN_ARCS = 400
