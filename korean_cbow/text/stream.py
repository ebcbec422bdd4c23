"""Tokenizing any number of texts in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from korean_cbow.text.tokenizer import Tokenizer

Columns = dict[str, list[Any]]

_BATCH_CHARACTERS = 2_000_000  # Enough to share among cores, in a few MB.


def text_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Lists bounded by characters, since a text may be a phrase or a whole article."""
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text) + 1
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def token_columns(
    tokenizer: Tokenizer, texts: Iterable[str], *, pos: bool = False, nouns: bool = False
) -> Iterator[Columns]:
    """Batch by batch, the columns `text` and `tokens`, and with `pos` also `tags`."""
    for batch in text_batches(texts):
        if not pos:
            split = tokenizer.nouns_all if nouns else tokenizer.morphs_all
            yield {"text": batch, "tokens": split(batch)}
            continue
        wanted = tokenizer.tagger_type.noun_tags if nouns else ""
        rows = [[p for p in row if p[1].startswith(wanted)] for row in tokenizer.pos_all(batch)]
        yield {
            "text": batch,
            "tokens": [[token for token, _ in row] for row in rows],
            "tags": [[tag for _, tag in row] for row in rows],
        }
