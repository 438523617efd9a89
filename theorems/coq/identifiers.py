"""Users' names and text, made safe for Coq."""

import re
from collections.abc import Container

_KEYWORDS = """
_ Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Inline Parameter Prop SProp Set Theorem
Type Variable as at by cofix else end exists exists2 fix for forall fun if in let match mod return
then using where with
"""
# A user's name must not hide one of the words that a statement is written with.
_STATEMENT_WORDS = """
Claim Distribution E E_joint False In Measurable P R Ropp True Unknowns X abs class exp finite
greatest ind inhabited integrable integrable_joint is_count ite least ln max min power range root
sigmoid sign sqrt statement sum
"""
RESERVED = frozenset((_KEYWORDS + _STATEMENT_WORDS).split())
# Nor one of these, in a statement that speaks of samples, draws or products.
_SAMPLING = """
E_sample Instance Labelled Sample coin has_chances integrable_sample label member plain product
"""
SAMPLING_WORDS = frozenset(_SAMPLING.split())
LONGEST_NAME = 80


def identifier(name: str, taken: Container[str] = ()) -> str:
    """The nearest name that Coq reads as one word, and that means nothing yet."""
    spelt = "".join(c if c.isascii() or not c.isalnum() else f"u{ord(c):04x}" for c in name)
    words = re.findall(r"[A-Za-z0-9_']+", spelt)
    word = "_".join(words)[:LONGEST_NAME]
    if not re.match("[A-Za-z_]", word):
        word = f"n_{word}"
    while word in RESERVED or word in taken:
        word += "_"
    return word


def commented(text: str) -> str:
    """For the inside of a comment. Coq looks there for other comments, and for strings."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", printable.replace('"', "''"))
