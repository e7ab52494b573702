"""The SemCor documents that the encoder never sees, so that the blend's weights can be fitted on them."""

from pathlib import Path


def semcor_files(folder: Path, held_out: bool) -> list[Path]:
    """One in eight of the fully tagged documents is held out."""
    files = sorted(folder.glob("**/br-*.xml"))
    held = [path for path in files if "brownv" not in path.parts][::8]
    return held if held_out else [path for path in files if path not in held]
