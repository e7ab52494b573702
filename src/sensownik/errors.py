"""The one error that Sensownik raises for things a user can put right, and the one warning."""


class SensownikError(Exception):
    """Bad input, a bad setting or a damaged store. The message names the place and the remedy."""


class SensownikWarning(UserWarning):
    """Part of the input was of no use, and the rest was done."""
