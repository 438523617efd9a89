"""Writing an output file whole or not at all. Standard library only."""

from pathlib import Path
from tempfile import TemporaryDirectory


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a reader never sees a part of it."""
    try:
        # A folder, because a temporary file would pass on its owner-only permissions.
        with TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise ValueError(
            f"{str(path)!r} cannot be written ({error.strerror}); mend that and run again"
        ) from None
