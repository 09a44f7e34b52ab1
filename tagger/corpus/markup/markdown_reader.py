"""Reading Markdown with markdown-it. Code, link targets and front matter are not prose."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...errors import InputError
from ..format import Source
from ..limits import whole_text
from .elements import HTML
from .html_reader import HtmlReader
from .prose import Gap, Prose
from .stretch import MarkedPassages

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+(?=[\w\"'-]+ *[:=]).*?[\r\n]\1[ \t]*(?![^\r\n])", re.DOTALL
)
# The parser knows neither the box of a task list nor the label of a footnote.
_LABEL = re.compile(r"(\A\[[ xX]\](?= )|\[\^[^\s\[\]]+\])")
_FOOTNOTE_START = re.compile(r"(?<![^\r\n])\[\^[^\s\[\]]+\]:")
_LINK_END = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*+\)|\[[^\]]*\])?")


class _Reader:
    """The parser gives the lines of each block. Its text is then found in them, piece by piece."""

    def __init__(self, text: str, source: Source) -> None:
        self.text, self.source = text, source
        self.prose = Prose(source, HTML, keeps_marks=False)
        self.done = self.limit = 0

    def pass_over(self, end: int) -> None:
        if end > self.done:
            self.prose.other(self.text[self.done : end])
            self.done = end

    def pass_beyond(self, markup: str) -> None:
        if (found := self.text.find(markup, self.done, self.limit)) >= 0:
            self.pass_over(found + len(markup))

    def html_block(self) -> None:
        try:
            HtmlReader(self.prose, self.source, self.done).add(
                self.text[self.done : self.limit], True
            )
        except InputError:
            line = self.text.count("\n", 0, self.done) + 1
            raise self.source.error(line, "this HTML is not closed; close it") from None
        self.done = self.limit

    def inline(self, token: Token) -> None:
        if token.type == "text_special":
            self.words(token.content, token.markup or token.content)
        elif token.type == "text":
            for number, part in enumerate(_LABEL.split(token.content)):
                if number % 2:
                    self.prose.space(Gap.BETWEEN_WORDS)
                    self.pass_beyond(part)
                elif part:
                    self.words(part, part)
        elif token.type in ("softbreak", "hardbreak"):
            self.prose.space(Gap.LINE)
        elif token.type == "code_inline":
            self.prose.space(Gap.BETWEEN_WORDS)
            self.pass_beyond(token.markup)
            self.pass_beyond(token.markup)
        elif token.type == "html_inline":
            self.prose.space(Gap.LINE if token.content.lower().startswith("<br") else Gap.NONE)
            self.pass_beyond(token.content)
        elif token.type in ("link_close", "image") and token.markup != "autolink":
            end = _LINK_END.search(self.text, self.done, self.limit)
            self.pass_over(end.end() if end else self.done)

    def words(self, text: str, written: str) -> None:
        if (found := self.text.find(written, self.done, self.limit)) >= 0:
            self.pass_over(found)
        elif len(parts := re.findall(r"[^|]+|\|", text)) > 1:  # in a table, a bar is written \|
            for part in parts:
                self.words(part, part)
            return
        else:  # the parser has respelt it, as it may an address
            written = self.text[self.done : min(self.done + len(text), self.limit)]
            written = written.ljust(len(text))
        self.prose.text(text, written, self.done, len(written))
        self.done += len(written)


def read_markdown(pieces: Iterable[str], source: Source) -> Iterator[MarkedPassages]:
    """The file is held whole, since a link may be defined anywhere in it."""
    text = whole_text(pieces, source)
    reader = _Reader(text, source)
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    line_starts = [start, *(end.end() for end in _LINE_END.finditer(text, start)), len(text)]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # A footnote is parsed as the item of a list, or it might be taken for a link's definition.
    for block in parser.disable("text_join").parse(_FOOTNOTE_START.sub("- ", text[start:])):
        if block.type not in ("inline", "html_block"):
            continue
        if block.map:
            label = _FOOTNOTE_START.match(text, line_starts[block.map[0]])
            reader.pass_over(label.end() if label else line_starts[block.map[0]])
            reader.limit = line_starts[block.map[1]]
        reader.prose.paragraph_break()
        if block.type == "html_block":
            reader.html_block()
        for token in block.children or ():
            reader.inline(token)
        yield from reader.prose.portions()
    yield from reader.prose.finish()
