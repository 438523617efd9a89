"""Every code block of the manual and the README runs, and so does every example script."""

import re
import subprocess
import sys

import pytest

from tests.docs.blocks import DOCS, ROOT, Reader, blocks, pages

pytestmark = pytest.mark.docs

RUN_BY_THE_BUILD = {
    name
    for page in pages()
    for name in re.findall(r"^```\{example\} (\S+)", page.read_text("utf-8"), re.MULTILINE)
}
SCRIPTS = [s for s in sorted(DOCS.glob("examples/*.py")) if s.name not in RUN_BY_THE_BUILD]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")


def skip_without_torch(code):
    if re.search(r"^\s*(import|from) (learners\.)?torch\b", code, re.MULTILINE):
        pytest.importorskip("torch")


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.relative_to(ROOT).as_posix())
def test_page(page):
    markdown = page.read_text("utf-8")
    skip_without_torch("".join(block.text for block in blocks(markdown)))
    Reader(page).follow(markdown)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example(script):
    skip_without_torch(script.read_text("utf-8"))
    subprocess.run([sys.executable, script], check=True)


@pytest.mark.parametrize(
    "markdown",
    [
        "```python\nassert 1 == 2\n```",
        "````{note}\n```python\nassert 1 == 2\n```\n````",
        "- item\n\n  ```python\n  assert 1 == 2\n  ```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```console\n$ echo proved\nrefuted\n```",
        "```console\n$ echo 1 claim in 2 s\n2 claim in 2 s\n```",
        "```console\n$ false\n```",
        "```console\n$ false\n...\n```",
        "```console\nno prompt\n```",
        '```toml\nshow = "a <= a"\n```',
        '```toml\n# bad.toml\nshow = "a <="\n```',
        "```json\n{\n```",
        "```sh\nmake && noiseproof check\n```",
        "```bash\ntrue\n```",
        "```{code-block} python\npass\n```",
        "    indented",
    ],
)
def test_a_wrong_or_unrunnable_block_fails(markdown):
    with pytest.raises((AssertionError, ValueError)):
        Reader("page.md").follow(markdown + "\n")


def test_blocks_share_their_files_names_and_status():
    Reader("page.md").follow(
        '```toml\n# a.toml\nshow = "a <= a"\n```\n'
        "```python\nfirst = open('a.toml').readline()\n```\n"
        "```pycon\n>>> first\n'# a.toml\\n'\n```\n"
        "```console\n$ cat a.toml; echo 0.5 s; exit 3\n# a.toml\n...\n12 s\n$ echo $?\n3\n```\n"
    )
