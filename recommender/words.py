"""Word segmentation with jieba."""

import logging
from collections.abc import Iterable
from pathlib import Path

import jieba

Span = tuple[int, int]

jieba.setLogLevel(logging.WARNING)
_tokenizer = jieba.Tokenizer()


def load_segmenter(cache_dir: Path | None = None) -> None:
    """Left alone, jieba would trust a cache file in the temp folder that all users share."""
    if _tokenizer.initialized:
        return
    if cache_dir:
        cache_dir.mkdir(parents=True, exist_ok=True)
        _tokenizer.tmp_dir = str(cache_dir)
        _tokenizer.initialize()
    else:
        _tokenizer.FREQ, _tokenizer.total = _tokenizer.gen_pfdict(_tokenizer.get_dict_file())
        _tokenizer.initialized = True


def segment(text: str) -> list[str]:
    load_segmenter()
    return _tokenizer.lcut(text)


def word_spans(text: str, holes: Iterable[Span]) -> list[Span]:
    """The words of the text, without punctuation and without what lies in the holes."""
    spans = []
    position = 0
    for hole_start, hole_end in [*holes, (len(text), len(text))]:
        for word in segment(text[position:hole_start]):
            if any(character.isalnum() for character in word):
                spans.append((position, position + len(word)))
            position += len(word)
        position = hole_end
    return spans
