"""JSON Lines: one sentence a line, with every token."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from sensownik.document import POS_OF_UPOS, Sentence
from sensownik.formats.sheet import Sheet
from sensownik.wordnet import Wordnet


def write_jsonl(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[bytes]:
    pos_of = POS_OF_UPOS.get
    for sentence in filter(None, sentences):
        tokens: list[dict[str, Any]] = [
            {"text": text, "start": start, "end": end, "lemma": lemma, "pos": pos_of(upos)}
            for (text, lemma, _, upos), start, end in zip(
                sentence.readings, sentence.starts, sentence.ends, strict=True
            )
        ]
        positions, senses, confidences, spans, rankings, by, explanations = sentence.choices
        for position, sense, confidence in zip(positions, senses, confidences, strict=True):
            token = tokens[position]
            token["pos"] = sense.pos
            token["sense"] = sense.name
            token["synset"] = sense.synset
            token["confidence"] = round(confidence * 10_000) / 10_000
            if sense.concepts:
                token["concepts"] = sense.concepts
        for position, span in spans.items():
            tokens[position]["span"] = span
        if by:
            for position in positions:
                tokens[position]["by"] = by[position]
        for position, why in explanations.items():
            tokens[position]["explanation"] = why._asdict()
        if ranking:
            for position, ranked in zip(positions, rankings(), strict=True):
                tokens[position]["ranking"] = [
                    {"sense": sense.name, "synset": sense.synset, "score": score} for sense, score in ranked
                ]
        if sentence.original:
            for token, reading, extra in zip(
                tokens, sentence.readings, sentence.original.annotations(), strict=True
            ):
                token["tag"] = reading.tag
                if extra:
                    token["annotations"] = extra
        line = {"doc": sentence.document.name, "wordnet": wordnet.name, "tokens": tokens}
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
