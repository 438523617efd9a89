r"""LaTeX commands whose backslash was eaten before the text reached us.

In a TOML or Python string, ``"\nu > 0"`` is a line break and then ``u > 0``.
"""

import re

from theorems.language.errors import NO_LATEX, Place
from theorems.language.slips import Kind, Slip

LETTER_OF = dict(zip("\a\b\x1b\f\n\r\t\v", "abefnrtv", strict=True))  # TOML 1.1 has \e.
# A line break or a tab is often meant, so it is refused only in front of the rest of one of these.
COMMANDS = re.compile(
    r"nu|nabla|neg|neq|not|notin|norm|n[lg]eq|nonumber|newline"
    r"|tau|theta|tilde|times|tanh?|top|tfrac|text\w*|triangle\w*|therefore"
)
INFIX_COMMANDS = ("ne", "ni", "to")
_EATEN = re.compile(f"([{''.join(LETTER_OF)}])([A-Za-z]+)")


class FromFile(str):
    """A string of a claim file, which also knows how it was typed there, escapes and all."""

    typed: str


def from_file(text: str, typed: str) -> FromFile:
    marked = FromFile(text)
    marked.typed = typed
    return marked


def refuse_eaten_commands(text: str, statement: str) -> list[Slip]:
    """Raise if a LaTeX command has lost its backslash. Returns a slip for each that may have."""
    in_file = isinstance(text, FromFile)
    escaped = set(re.findall(r"\\([A-Za-z]+)", text.typed)) if isinstance(text, FromFile) else ()
    has_lines = "\n" in text.replace("\nu", "").replace("\nabla", "")
    slips = []
    for match in _EATEN.finditer(text):
        character, rest = match.groups()
        command = LETTER_OF[character] + rest
        before = text[max(0, match.start() - 2) : match.start()]
        if (in_file and command not in escaped) or before.endswith("\r"):
            continue
        # In Python a real line break cannot be told from an escape, so the layout has to.
        may_be_a_line = not in_file and command == "nu" and (has_lines or before[-1:].isalpha())
        place = Place(statement, text, match.start())
        problem = f"cannot read \\{command}; {NO_LATEX}; or put a space before {rest}"
        if _is_a_command(character, command, before) and not may_be_a_line:
            raise place.error(problem)
        is_a_tab = in_file and character == "\t" and not before.endswith(("\n", "\t"))
        if may_be_a_line or is_a_tab:
            slips.append(Slip(Kind.SPELLING, place, problem))
    return slips


def _is_a_command(character: str, command: str, before: str) -> bool:
    if character not in "\n\t":
        return True
    if command in INFIX_COMMANDS:
        return re.fullmatch(r"[\w)] ", before) is not None
    return COMMANDS.fullmatch(command) is not None
