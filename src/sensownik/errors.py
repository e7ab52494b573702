"""The one error that Sensownik raises for things a user can put right."""


class SensownikError(Exception):
    """Bad input, a bad setting or a damaged store. The message names the place and the remedy."""
