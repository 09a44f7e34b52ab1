"""Reading subtitles in SRT and WebVTT. The cues are running text: a sentence may span several."""

import re
from collections.abc import Iterable, Iterator

from ..format import Format
from ..limits import whole_text
from ..raw import read_raw
from ..source import Source
from .elements import HTML
from .html_reader import Part, read_parts
from .stretch import MarkedPassages

_TIMES = r"[ \t]*+[0-9:.,]++[ \t]*+-->[^\n]*+"
# In WebVTT a blank line ends a cue. In SRT only the next cue does, with its number if it has one.
_VTT_CUE = re.compile(rf"\n{_TIMES}((?:\n(?!{_TIMES})[^\n]++(?<!\n\r))*+)")
_SRT_CUE = re.compile(rf"\n{_TIMES}((?:\n(?!(?:[ \t]*+[0-9]++\s*+)?{_TIMES})[^\n]*+)*+)")
_STYLE_OR_TIME = re.compile(r"\{\\[^{}<>\n]*\}|<[0-9:.]+>(?<=[.][0-9]{3}>)")


def read_subtitles(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """The text of the cues. Raises InputError if the file does not start as subtitles do."""
    file = whole_text(pieces, source)
    # Styles and times inside a cue become comments of the same length.
    text = _STYLE_OR_TIME.sub(lambda code: f"<!{'.' * (len(code[0]) - 3)}>", file)
    text = "\n" + re.sub("\r(?!\n)", "\n", text)
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues = (_VTT_CUE if is_vtt else _SRT_CUE).finditer(text)
    parts: list[Part] = [(cue[1], cue.start(1) - 1, cue.end(1) - 1) for cue in cues]
    if not is_vtt and text.strip() and not re.match(rf"\s*+(?:[0-9]++\s++)?{_TIMES}", text):
        problem = "subtitles start with a number and times, as in 00:00:01,000 --> 00:00:03,000"
        raise source.error(1, f"{problem}; mend the file, or read it with --input-format text")
    return read_parts(parts, file, source, HTML)


SUBTITLES = Format(read_raw, passages=read_subtitles)
