"""JSON Lines: one sentence a line, with every token."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from sensownik.document import POS_OF_UPOS, Sentence
from sensownik.wordnet import Wordnet


def write_jsonl(sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool) -> Iterator[str]:
    for sentence in filter(None, sentences):
        tokens: list[dict[str, Any]] = [
            {"text": text, "start": start, "end": end, "lemma": lemma, "pos": POS_OF_UPOS.get(upos)}
            for (text, lemma, _, upos), start, end in zip(sentence.readings, sentence.starts, sentence.ends, strict=True)
        ]
        for position, choice in sentence.choices.items():
            token, best = tokens[position], choice.senses[choice.best]
            token["pos"] = best.pos
            token["sense"] = best.name
            token["synset"] = best.synset
            token["confidence"] = round(choice.scores[choice.best] * 10_000) / 10_000
            if choice.span:
                token["span"] = choice.span
            if ranking:
                token["ranking"] = [
                    {"sense": sense.name, "synset": sense.synset, "score": score} for sense, score in choice.ranking()
                ]
        if sentence.original:
            for token, reading, extra in zip(tokens, sentence.readings, sentence.original.annotations(), strict=True):
                token["tag"] = reading.tag
                if extra:
                    token["annotations"] = extra
        line = {"doc": sentence.document.name, "wordnet": wordnet.name, "tokens": tokens}
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE).decode()
