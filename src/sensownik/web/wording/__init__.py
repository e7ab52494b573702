"""The interface in each language. English is the key, and a table gives the words to show instead.

`pages` are looked up. `messages` arrive with their values in place, from the library too, and so are matched.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

LANGUAGES = {"pl": "Polski", "en": "English"}
_FIELD = re.compile(r"\\{(\w+)\\}")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
_LONGEST = 6000  # characters of a message that is worth matching


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        tables = tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text("utf-8"))
        self.pages: dict[str, str] = tables.get("pages", {})
        self._messages = [
            (re.compile(_FIELD.sub(r"(?P<\1>.*?)", re.escape(key)), re.DOTALL), text)
            for key, text in tables["messages"].items()
        ]

    def __call__(self, text: str, /, **values: object) -> str:
        shown = {
            name: self.number(value) if isinstance(value, int) else value for name, value in values.items()
        }
        return self.pages.get(text, text).format_map(shown)

    def message(self, text: str) -> str:
        """English has its own table, which turns advice about commands into advice about pages."""
        text = text if self.language == "en" else wording("en").message(text)
        for pattern, shown in self._messages if len(text) < _LONGEST else ():
            if found := pattern.fullmatch(text):
                return shown.format_map(
                    {name: self._value(name, value) for name, value in found.groupdict().items()}
                )
        return text

    def number(self, value: float, form: str = ",") -> str:
        text = format(value, form)
        return text.replace(",", "\u00a0").replace(".", ",") if self.language == "pl" else text

    def _value(self, name: str, value: str) -> str:
        if name == "message":
            return self.message(value)
        return self.number(int(value.replace(",", ""))) if _THOUSANDS.fullmatch(value[:30]) else value


wording = cache(Wording)
