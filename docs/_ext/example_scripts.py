"""The ``example`` directive: runs a script of ``docs/examples``, and shows what it gives."""

import os
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective


def output_of(script: Path, folder: Path) -> str:
    """What the script prints. It draws ``NAME.png`` in the folder that it is given."""
    command = [sys.executable, str(script), str(folder)]
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    if done.returncode:
        raise RuntimeError(f"{script.name} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Example(SphinxDirective):
    required_arguments = 1
    option_spec: ClassVar = {"alt": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        script = Path(self.env.srcdir, "examples", self.arguments[0])
        figure = Path(self.env.doctreedir, "examples", f"{script.stem}.png")
        self.env.note_reread()  # What it prints depends on the whole product.
        figure.unlink(missing_ok=True)
        printed = output_of(script, figure.parent).rstrip()
        session = f"$ python docs/examples/{script.name}\n{printed}"
        source = script.read_text(encoding="utf-8")
        uri = "/" + Path(os.path.relpath(figure, self.env.srcdir)).as_posix()
        return [
            # With a width, Sphinx links the image to its full size.
            nodes.image(uri=uri, alt=self.options["alt"], width="100%"),
            nodes.literal_block(session, session, language="console"),
            nodes.raw("", "<details><summary>The script</summary>", format="html"),
            nodes.literal_block(source, source, language="python"),
            nodes.raw("", "</details>", format="html"),
        ]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("example", Example)
    return {"parallel_read_safe": True}
