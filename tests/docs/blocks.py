"""Finds the code blocks of a Markdown page, and runs them as a reader would."""

import doctest
import json
import os
import re
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from theorems.language.files import read_file

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
TIMING = re.compile(r'\b\d+(\.\d+)? ?(ms|s|seconds)\b|"seconds": [\d.e-]+')
SETUP = re.compile(
    r"(\S*python3? -m (venv|pip install)|\S*pip install|make|git clone|cd|source|\.)( .*)?"
)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int  # Of the opening fence, counted from 1.


def pages():
    """The written pages. The build makes those of the two folders left out."""
    made = (DOCS / "_build", DOCS / "statements")
    written = (p for p in sorted(DOCS.rglob("*.md")) if not any(map(p.is_relative_to, made)))
    return [ROOT / "README.md", *written]


def blocks(markdown, offset=0):
    for token in MarkdownIt().parse(markdown):
        if token.type in ("fence", "code_block"):
            language, line = token.info.strip(), offset + token.map[0] + 1
            if not language.startswith("{") or language.startswith(("{code", "{sourcecode")):
                yield Block(language, token.content, line)
            elif not language.startswith(("{eval-rst}", "{math}", "{list-table}")):
                yield from blocks(token.content, line)


class Reader:
    """Follows one page in the current folder. Python blocks share their names."""

    def __init__(self, page):
        self.page, self.names, self.status = str(page), {"__name__": "__main__"}, 0

    def follow(self, markdown):
        runners = {
            "python": self._python,
            "pycon": self._pycon,
            "toml": self._toml,
            "console": self._console,
            "json": lambda block: json.loads(block.text),
            "sh": self._sh,
            "text": lambda block: None,
        }
        for block in blocks(markdown):
            assert block.language in runners, f"{self._at(block)}: mark it as one of {[*runners]}"
            runners[block.language](block)

    def _at(self, block):
        return f"{self.page}:{block.line}"

    def _save(self, block, suffix):
        """Write the block to the file that its first line names, if it names one."""
        if named := re.match(rf"# *((?:[\w-]+/)*[\w.-]+\.{suffix})\b", block.text):
            path = Path(named[1])
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block.text, encoding="utf-8")
            return path
        return None

    def _python(self, block):
        self._save(block, "py")
        exec(compile("\n" * block.line + block.text, self.page, "exec"), self.names)

    def _pycon(self, block):
        test = doctest.DocTestParser().get_doctest(block.text, {}, "", self.page, block.line)
        test.globs, report = self.names, []
        runner = doctest.DocTestRunner(verbose=False, optionflags=LOOSELY)
        failed, attempted = runner.run(test, out=report.append, clear_globs=False)
        assert attempted and not failed, f"{self._at(block)}\n{''.join(report)}"

    def _toml(self, block):
        path = self._save(block, "toml")
        assert path, f"{self._at(block)}: name the file in a comment on the first line"
        if path.name == "pyproject.toml":
            tomllib.loads(block.text)
        else:
            read_file(path)

    def _sh(self, block):
        for command in re.split(r"\n|&&", re.sub(r"#.*", "", block.text)):
            assert not command.strip() or SETUP.fullmatch(command.strip()), (
                f"{self._at(block)}: {command!r} is not an install or make command; use console"
            )

    def _console(self, block):
        before, *exchanges = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
        assert not before.strip(), f"{self._at(block)}: start with a '$ ' line"
        for exchange in exchanges:
            command, shown = re.split(r"(?<!\\)\n", exchange, maxsplit=1)
            real = self._shell(command)
            failure = f"{self._at(block)}: $ {command}\nshown:\n{shown}\nreal:\n{real}"
            if shown.strip(". \n"):
                untimed = (TIMING.sub("TIME", text) for text in (shown, real))
                assert doctest.OutputChecker().check_output(*untimed, LOOSELY), failure
            else:
                assert self.status == 0, failure

    def _shell(self, command):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            f"(exit {self.status}); {command}",  # So that a page can show `echo $?`.
            shell=True,
            env=os.environ | {"PATH": path, "COLUMNS": "100", "NO_COLOR": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.status = done.returncode
        return done.stdout
