"""A pretrained encoder that chooses each token's reading, and each word's whole tag.

Teacher.loss    how far it is from labelled sentences, which may be partly tagged
Teacher.label   the words and tags of sentences of tokens, with their probabilities

It reads tokens as they are written, so that whether `des` is one word or two is its own choice.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from ..core.normalisation import normalise
from ..core.sentence import Multiword, Sentence
from ..core.tagset import Tagset
from ..errors import InputError
from ..segmentation.words.contractions import Contractions, fold
from ..segmentation.words.word_graph import Reading
from ..training.data.gold import GoldSentence

_MOST_PIECES = 500
"""Encoders read about this many pieces at once. A longer sentence is passed over."""
_FROZEN_SHARE = 1 / 3
"""The lowest layers are left as they are, which saves a fifth of the time."""
_LABELLED_PIECES = 512
_HEAD_WIDTH = 384
_WORD_SLOTS = 3
_OTHER_READING = 0
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Such a processor multiplies several times as fast in 16 bits. Others would be slower in them."""


class Encoded(NamedTuple):
    """A sentence of tokens as the encoder's pieces."""

    number: int  # its place among the sentences that were given
    tokens: Sequence[str]
    pieces: list[int]
    first_piece: list[int]  # of each token
    last_piece: list[int]


class _Scores(NamedTuple):
    """For each reading of each token of a batch, and for each word of each reading."""

    readings: list[list[Reading]]  # by token
    of_reading: Tensor  # log probabilities among the token's readings
    of_tags: Tensor  # log probabilities, a row for each word


class Teacher(nn.Module):  # type: ignore[misc]
    def __init__(
        self,
        name: str,
        layers: int | None,
        tagset: Tagset,
        contractions: Contractions,
        tokens: set[str],
    ) -> None:
        """Load an encoder from the hub or a folder, and keep at most its first `layers`.

        Each reading of the training corpus's `tokens` gets weights of its own.
        """
        super().__init__()
        self.tagset, self._contractions = tagset, contractions
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            # Weights saved in 16 bits would load so, and are too coarse for small steps.
            self.encoder = AutoModel.from_pretrained(name).float()
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"the teacher {name} cannot be loaded; give a Hugging Face encoder's name, "
                f"or its folder ({cause})"
            ) from None
        if not self._tokenizer.is_fast:  # the others do not say which token a piece is of
            raise InputError(f"the teacher {name} has no fast tokenizer; choose another")
        self._shorten_and_freeze(name, layers)
        names = {name for token in tokens for name, _ in contractions.readings_of(token)}
        self._reading_numbers = {name: number for number, name in enumerate(sorted(names), 1)}
        width, readings = self.encoder.config.hidden_size, len(names) + 1
        self.reading_weights = nn.Embedding(readings, width)
        self.word_in_reading = nn.Embedding(readings * _WORD_SLOTS, _HEAD_WIDTH)
        self.hidden = nn.Linear(width, _HEAD_WIDTH)
        self.register_buffer("parts", _parts_of(tagset))
        self.part_scores = nn.Linear(_HEAD_WIDTH, self.get_buffer("parts").shape[0])
        nn.init.zeros_(self.reading_weights.weight)

    def _shorten_and_freeze(self, name: str, layers: int | None) -> None:
        depth = self.encoder.config.num_hidden_layers
        stacks = (m for m in self.encoder.modules() if isinstance(m, nn.ModuleList))
        stack = next((each for each in stacks if len(each) == depth), None)
        if stack is None or self.encoder.config.is_encoder_decoder:
            raise InputError(f"the teacher {name} is not an encoder with a stack of layers")
        del stack[layers or depth :]
        self.encoder.requires_grad_(False)
        stack[int(len(stack) * _FROZEN_SHARE) :].requires_grad_(True)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        """Those of the sentences of tokens that the encoder can read whole."""
        spelled = [[normalise(token) for token in tokens] for tokens in sentences]
        encodings = self._tokenizer(spelled, is_split_into_words=True, verbose=False).encodings
        most = min(_MOST_PIECES, self._tokenizer.model_max_length)
        encoded = []
        for number, (tokens, encoding) in enumerate(zip(sentences, encodings, strict=True)):
            # A token of invisible characters has no piece, and is read from the sentence's mark.
            first, last = [0] * len(tokens), [0] * len(tokens)
            for piece, token in enumerate(encoding.word_ids):
                if token is not None:
                    first[token], last[token] = first[token] or piece, piece
            if len(encoding.ids) <= most:
                encoded.append(Encoded(number, tokens, encoding.ids, first, last))
        return encoded

    def loss(
        self, batch: Sequence[Encoded], gold: Sequence[GoldSentence], allowed: Tensor
    ) -> Tensor:
        """Minus the log probability of what the labels allow. `allowed` has a row for each."""
        scores = self._score(batch)
        spans = (
            (sentence.forms[first:end], labels[first:end])
            for sentence, labels in (gold[encoded.number] for encoded in batch)
            for first, end, _ in sentence.token_ranges()
        )
        right_readings: list[int] = []
        rows: list[int] = []
        labels: list[int] = []
        for (words, word_labels), readings in zip(spans, _numbered(scores.readings), strict=True):
            for reading, first_row, (_, split) in readings:
                if list(map(fold, split)) == list(map(fold, words)):
                    right_readings.append(reading)
                    rows += range(first_row, first_row + len(words))
                    labels += word_labels
        tags = scores.of_tags[rows].masked_fill(~allowed[labels], -1e4).logsumexp(dim=1)
        return -(tags.sum() + scores.of_reading[right_readings].sum())

    def label(self, sentences: Sequence[Sequence[str]]) -> dict[int, Sentence]:
        """Each sentence with the columns of its tags and their `confidence`, by its place.

        One that is too long for the encoder is left out.
        """
        found: dict[int, Sentence] = {}
        for batch in by_length(self.encode(sentences), _LABELLED_PIECES):
            found.update(zip((each.number for each in batch), self._label(batch), strict=True))
        return dict(sorted(found.items()))

    def _label(self, batch: Sequence[Encoded]) -> list[Sentence]:
        with torch.inference_mode():
            scores = self._score(batch)
        of_reading = scores.of_reading.exp().tolist()
        of_tag, tags = (each.tolist() for each in scores.of_tags.exp().max(dim=1))
        tokens, sentences = _numbered(scores.readings), []
        for encoded in batch:
            sentence, rows, confidence = Sentence([]), list[int](), []
            for token, readings in zip(encoded.tokens, tokens, strict=False):
                reading, first_row, (_, words) = max(readings, key=lambda r: of_reading[r[0]])
                if len(words) > 1:
                    sentence.multiwords.append(Multiword(len(rows), len(rows) + len(words), token))
                sentence.forms += words
                for row in range(first_row, first_row + len(words)):
                    rows.append(row)
                    confidence.append(f"{of_reading[reading] * of_tag[row]:.2f}")
            for name, values in self.tagset.columns.items():
                sentence.columns[name] = [values[tags[row]] for row in rows]
            sentence.columns["confidence"] = confidence
            sentences.append(sentence)
        return sentences

    def _score(self, batch: Sequence[Encoded]) -> _Scores:
        device = self.get_buffer("parts").device
        lengths = torch.tensor([len(encoded.pieces) for encoded in batch])
        mask = torch.arange(int(lengths.max())) < lengths[:, None]
        pieces = torch.full(mask.shape, self._tokenizer.pad_token_id or 0)
        pieces[mask] = torch.tensor([piece for encoded in batch for piece in encoded.pieces])
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and _HAS_BFLOAT16):
            output = self.encoder(pieces.to(device), attention_mask=mask.long().to(device))
        states = output.last_hidden_state.flatten(0, 1).float()

        readings, reading_rows, word_rows = [], [], []
        for row, encoded in enumerate(batch):
            start = row * mask.shape[1]
            places = zip(encoded.tokens, encoded.first_piece, encoded.last_piece, strict=True)
            for token, first, last in places:
                readings.append(self._contractions.readings_of(token) or [Reading("", (token,))])
                for name, words in readings[-1]:
                    number = self._reading_numbers.get(name, _OTHER_READING)
                    reading_rows.append((len(readings) - 1, start + last, number))
                    for word in range(len(words)):
                        slot = number * _WORD_SLOTS + min(word, _WORD_SLOTS - 1)
                        word_rows.append((start + (last if word else first), slot))

        token, piece, number = torch.tensor(reading_rows, device=device).T
        raw = (states[piece] * self.reading_weights(number)).sum(dim=1).clamp(-30, 30)
        totals = raw.new_zeros(len(readings)).index_add(0, token, raw.exp())
        piece, slot = torch.tensor(word_rows, device=device).T
        hidden = nn.functional.gelu(self.hidden(states[piece]) + self.word_in_reading(slot))
        of_tags = (self.part_scores(hidden) @ self.get_buffer("parts")).log_softmax(dim=1)
        return _Scores(readings, raw - totals.log()[token], of_tags)


def by_length(sentences: Sequence[Encoded], pieces: int) -> list[list[Encoded]]:
    """Batches of about that many pieces, of sentences that need little padding."""
    batches: list[list[Encoded]] = []
    for sentence in sorted(sentences, key=lambda each: len(each.pieces)):
        if not batches or (len(batches[-1]) + 1) * len(sentence.pieces) > pieces:
            batches.append([])
        batches[-1].append(sentence)
    return batches


def _numbered(readings: list[list[Reading]]) -> Iterator[list[tuple[int, int, Reading]]]:
    """For each token, its readings, each after its own row and that of its first word."""
    sizes = (len(words) for own in readings for _, words in own)
    rows = enumerate(accumulate(sizes, initial=0))
    return ([(*next(rows), reading) for reading in own] for own in readings)


def _parts_of(tagset: Tagset) -> Tensor:
    """A row for each tag and for each of its parts, so that rare tags share what is learned."""
    owned = [[f"tag {tag.name}", *tag.atoms()] for tag in tagset.tags]
    parts = sorted({part for own in owned for part in own})
    return torch.tensor([[float(part in own) for own in owned] for part in parts])
