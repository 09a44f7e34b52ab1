"""The text of an export's `sentence.py`, which spells words as the model does, without tagchain."""

import inspect

from ..core import normalisation
from . import spelling

SCRIPT = "sentence.py"

_HEAD = '''"""Usage: python3 sentence.py WORD...

Print a sentence as an acceptor in AT&T text, with the symbols of words.syms.
"""

import pathlib
import sys
'''
_MAIN = """
table = pathlib.Path(sys.argv[0]).with_name("words.syms").read_bytes().decode()
symbols = {line.split("\\t")[0] for line in table.split("\\n")}
lines = []
for state, word in enumerate(sys.argv[1:]):
    symbol = nearest_symbol(symbols, word, normalise(word) or sys.exit("a word is empty"))
    if not symbol:
        sys.exit(f"words.syms has neither {word} nor {UNKNOWN}")
    lines.append(f"{state}\\t{state + 1}\\t{symbol}\\n")
sys.stdout.buffer.write(f"{''.join(lines)}{len(lines)}\\n".encode())
"""


def sentence_script() -> str:
    return "\n".join((_HEAD, inspect.getsource(normalisation), inspect.getsource(spelling), _MAIN))
