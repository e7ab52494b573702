"""The folder that holds a user's wordnets, corpora, labels and word models."""

import os
import re
from pathlib import Path

import platformdirs

Home = str | os.PathLike[str] | None

NAME = re.compile(r"\w(?:[\w.-]{0,62}\w)?")
"""What a wordnet or a corpus may be called. It is safe as the name of a folder."""


def home_folder(home: Home) -> Path:
    home = home or os.environ.get("SENSOWNIK_HOME") or platformdirs.user_data_path("sensownik", False)
    return Path(home).expanduser().absolute()
