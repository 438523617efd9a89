"""The ``language-table`` directive: tables that are read off the claim language's source."""

from docutils import nodes
from markup import table, typeset
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from theorems.language import errors
from theorems.language.printer import text
from theorems.language.tokens import SYMBOLS
from theorems.language.vocabulary import VOCABULARY

CELL_WIDTH = 33


def vocabulary() -> str:
    body = [[f"`{text(w.head)}`", typeset(w.body, CELL_WIDTH)] for w in VOCABULARY.values()]
    return table(["call", "meaning"], body)


def spellings() -> str:
    others: dict[str, list[str]] = {}
    for spelt, meant in SYMBOLS.items():
        if spelt != meant:
            others.setdefault(meant, []).append(f"`{spelt}`")
    return table(["you may write", "for"], [[" ".join(s), f"`{op}`"] for op, s in others.items()])


def limits() -> str:
    most = {
        "bytes in a file or a formula": errors.MAX_BYTES,
        "levels of nesting in a formula": errors.MAX_NESTING,
        "an exponent, with nested ones multiplied": errors.MAX_EXPONENT,
        "digits in a number": errors.MAX_DIGITS,
        "nodes in a claim, with its definitions expanded": errors.MAX_NODES,
        "lemmas under a claim, with those that they use": errors.MAX_LEMMAS,
    }
    return table(["what", "at most"], [[what, f"{limit:,}"] for what, limit in most.items()])


TABLES = {make.__name__: make for make in (vocabulary, spellings, limits)}


class LanguageTable(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return self.parse_text_to_nodes(TABLES[self.arguments[0]]())


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("language-table", LanguageTable)
    return {"parallel_read_safe": True}
