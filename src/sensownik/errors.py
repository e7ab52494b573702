"""The errors that Sensownik raises for things a user can put right, and the one warning."""

import os


class SensownikError(Exception):
    """Bad input, a bad setting or a damaged store. The message names the place and the remedy."""


class ConflictError(SensownikError):
    """A change would overwrite something that its author has not seen. Nothing was changed."""

    def __init__(self, message: str, found: str = "") -> None:
        super().__init__(message)
        self.found = found
        """What to give as `replaces`, in order to overwrite it after all."""


class SensownikWarning(UserWarning):
    """Part of the input was of no use, and the rest was done."""


def missing_extra(what: str, extra: str, error: ImportError) -> SensownikError:
    return SensownikError(
        f"{what} needs the extra {extra} ({error}). In Sensownik's folder, run: pip install '.[{extra}]'"
    )


def explained(error: SensownikError | OSError) -> str:
    if isinstance(error, SensownikError):
        return str(error)
    place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
    return f"{place}{error.strerror or error}. Check the path, its rights and the disk space."
