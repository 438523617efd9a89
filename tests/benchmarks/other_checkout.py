"""The learners of another checkout, so that a benchmark can run them beside this one's."""

import sys
from importlib import import_module

import learners


def learners_in(folder):
    """Import the package from the folder, and leave this checkout's in place."""

    def take_out():
        names = [name for name in sys.modules if name.partition(".")[0] == "learners"]
        return {name: sys.modules.pop(name) for name in names}

    ours = take_out()
    sys.path.insert(0, str(folder))
    other = import_module("learners")
    sys.path.pop(0)
    take_out()
    sys.modules.update(ours)
    if other.__file__ == learners.__file__:
        raise SystemExit(f"{folder} holds no other package 'learners'")
    return other
