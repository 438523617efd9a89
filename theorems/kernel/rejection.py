"""How the kernel says no."""


class Rejected(ValueError):
    """A term is not well formed, or some evidence does not show what it says."""


def require(holds: object, otherwise: str) -> None:
    """Go on only if a side condition holds."""
    if not holds:
        raise Rejected(otherwise)
