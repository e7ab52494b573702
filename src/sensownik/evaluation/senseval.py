"""Senseval's lexical samples. They are seldom well-formed XML, so only the tags of use are looked for."""

import html
import re

from sensownik.document import Document, Given, Reading, Sentence
from sensownik.errors import SensownikError
from sensownik.evaluation.gold import Gold

_OPENING = re.compile(r"<(lexelt|instance)\s([^<>]*)>")
_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"""(<head\b[^<>]*>)|<wf\b([^<>]*)>([^<]*)""")
_ITEM = re.compile(r"(.+?)(?:[.-]([nvar]))?")


def add_lexical_sample(gold: Gold, text: str, name: str) -> None:
    word, line = Given(), 1
    before, *parts = _OPENING.split(text)
    line += before.count("\n")
    for tag, attributes, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if tag == "lexelt":
            item = _ITEM.fullmatch(_attribute("item", attributes))
            word = Given(item[1], item[2] or "") if item else Given()
        else:
            answers, _, rest = body.partition("<context>")
            context, closed, _ = rest.partition("</context>")
            if not closed or "<head" not in context:
                raise SensownikError(
                    f"{name}, line {line}: the instance has no <context> with a <head>. "
                    "The file may be cut short. Mend it, or download it again."
                )
            labels = tuple(_attribute("senseid", each) for each in re.findall("<answer([^<>]*)>", answers))
            _add_instance(gold, _attribute("id", attributes), context, word, labels)
        line += attributes.count("\n") + body.count("\n")


def _attribute(name: str, attributes: str) -> str:
    found = re.search(rf"""\b{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", attributes)
    return html.unescape(found[found.lastindex or 0]) if found else ""


def _add_instance(gold: Gold, id_: str, context: str, word: Given, labels: tuple[str, ...]) -> None:
    if "<wf" not in context:
        left, *rest = (
            html.unescape(_TAG.sub("", part)) for part in re.split("</?head[^<>]*>", context, maxsplit=2)
        )
        gold.add_raw(id_, left, rest[0], "".join(rest[1:]), word, labels)
        return
    sentence, head, offset = Sentence(Document(id_)), None, 0
    for opens_head, attributes, text in _WORD.findall(context):
        if opens_head:
            head = len(sentence) if head is None else head
        else:
            text = html.unescape(text)
            sentence.append(Reading(text, "", _attribute("pos", attributes)), offset, len(text))
            offset += len(text) + 1
    gold.add_sentence(sentence, {min(head or 0, len(sentence) - 1): (id_, word, labels)})
