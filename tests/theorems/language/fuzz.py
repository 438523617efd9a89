"""The claim fuzzer, and the time that each limit takes to refuse.

python -m tests.theorems.language.fuzz texts LOG [COUNT]    (goes on from the log)
python -m tests.theorems.language.fuzz limits
"""

import re
import resource
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from tests.theorems.language.oversized import OVERSIZED, as_toml
from tests.theorems.soundness.long_run import entries, run
from theorems import Claim, load
from theorems.language.errors import ClaimError

CLAIMS = [
    "0 <= η ≤ 1 and eta*(1 - eta) <= ¼",
    "E(f(x)*f(x')) >= E[f(x)]² - 0.5",
    "implies(a > 0, log(a) < a^2) or not b != 1e-3",
    "(1/a if a > 0 else sqrt(abs(b))) >= min(a, 0, -b)",
    "noisy(a, neg=k, pos=0) = m(a, f) + ind(p)",
    "iff(hinge_loss(1, a) > 0, sign(a - 1) < 0)",
    "m(f(x), g) < exp(-k)*sigmoid(a)**(1/2)",
]
LET = {"k": "1 - 2*a", "p": "a < b", "m(t, h)": "t*E(h(x))"}
PIECES = re.compile(r"\w+|\*\*|[<>=!]=|.")
WORDS = sorted({word for claim in CLAIMS for word in PIECES.findall(claim)})
WORDS += [*'{}|&\\"`#$%@:;.~?\n\r\t\0⁻ⁿ√∞∑′ʹ٣𝔼\u0301\u202e\ud800', "\\frac", "=>", "9" * 1001]
WORDS += ["lambda", "for", "in", "is", "None", "True", "False", "import", "await", "1j", "0x1f"]
WORDS += ["1e999", "1e-999", "**1000", "**-1", "/0", "0,5", "()", "(*a)", "(**a)", "(a=", "E("]


def fuzzed(seed):
    """A valid claim after a few random edits, or a soup of words, or random characters."""
    random = Random(seed)
    kind, words = random.random(), PIECES.findall(random.choice(CLAIMS))
    if kind < 0.05:
        return "".join(chr(random.randrange(random.choice([128, 0x2300]))) for _ in range(6))
    if kind < 0.15:
        return random.choice(["", " "]).join(random.choices(WORDS, k=random.randint(1, 9)))
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(words) + 1)
        end = start + random.choice([0, 1, 1, 3])
        words[start:end] = random.choice([[], [random.choice(WORDS)], words[start:end] * 2])
    return "".join(words)


def outcome(seed, timeout, checker, verdicts):
    """A verdict, or "error" if the text is clearly refused. ``verdicts`` spares repeated work."""
    text = fuzzed(seed)
    keys = [{"show": text}, {"given": text, "show": "a > 0"}, {"steps": text, "show": "True"}]
    keys += [{"let": LET | {"q": text}, "show": "q"}]
    try:
        claim = Claim(**{"let": LET, **keys[seed % 4]})
    except ClaimError as error:
        message = str(error)
        assert re.match("show|given|steps|let", message), message
        assert len(message) < 500 and message.replace("\n", "", 1).isprintable(), message
        return "error"
    again = Claim(let=claim.let, given=list(map(str, claim.given)), show=str(claim.show))
    terms = tuple(statement.term for statement in claim.statements)
    assert again.show.term == terms[-1]
    if terms not in verdicts:
        result = checker(claim, timeout=timeout, seed=0, certify=False)
        assert not any(note.startswith("internal error") for note in result.notes), result.notes
        verdicts[terms] = result.verdict
    return verdicts[terms]


def record(seed, timeout, checker, verdicts):
    try:
        return {"seed": seed, "outcome": outcome(seed, timeout, checker, verdicts)}
    except Exception as error:
        return {"seed": seed, "outcome": "fault", "text": fuzzed(seed), "why": repr(error)}


def texts(log, count=100_000):
    """Prints how many texts met each outcome, and returns the faults, if any."""
    run(Path(log), range(int(count)), 0.1, partial(record, verdicts={}))
    done = entries(Path(log))
    print(dict(Counter(entry["outcome"] for entry in done)))
    return [entry for entry in done if entry["outcome"] == "fault"] or None


def limits():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    with tempfile.TemporaryDirectory() as folder:
        for case, (keys, limit) in OVERSIZED.items():
            (path := Path(folder, "claims.toml")).write_text(as_toml(keys))
            for reader, arguments in ((Claim, keys), (load, {"path": path})):
                started = time.process_time()
                try:
                    reader(**arguments)
                except ClaimError as error:
                    assert f"limit of {limit}" in str(error), error
                else:
                    raise AssertionError(f"{case} is accepted")
                print(f"{time.process_time() - started:5.2f} CPU-s  {reader.__name__:6}{case}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    sys.exit({"texts": texts, "limits": limits}[sys.argv[1]](*sys.argv[2:]))
