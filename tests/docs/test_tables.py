"""The tables that are kept in the manual's pages match the source."""

from collections import Counter

import pytest

from tests.docs.tables import MARKED, REFERENCE, TABLES, refreshed
from theorems import catalogue
from theorems.statements.subjects import LOSSES, SUBJECTS

PAGES = {page.name: page.read_text("utf-8") for page in sorted(REFERENCE.glob("*.md"))}


@pytest.mark.parametrize("page", [name for name in PAGES if MARKED.search(PAGES[name])])
def test_a_page_has_the_current_tables(page):
    assert PAGES[page] == refreshed(PAGES[page]), "run python -m tests.docs.tables"


def test_each_table_stands_once():
    shown = [found[2] for markdown in PAGES.values() for found in MARKED.finditer(markdown)]
    assert sorted(shown) == sorted(TABLES)


def test_each_entry_of_the_catalogue_has_one_subject():
    cells = (by_loss.get(loss, "") for by_loss in SUBJECTS.values() for loss in LOSSES)
    listed = Counter(name for names in cells for name in names.split())
    assert listed == Counter(list(catalogue)), "list each once in theorems/statements/subjects.py"
