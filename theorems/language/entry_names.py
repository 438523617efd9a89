"""Takes apart the name under which a world holds an entry, such as ``T[0,1]``."""


def array_of(name: str) -> str:
    """A name with no subscript is its own."""
    return name.partition("[")[0]


def subscripts_of(name: str) -> tuple[int, ...]:
    inside = name.rstrip("]").partition("[")[2]
    return tuple(int(each) for each in inside.split(",") if each)
