"""Questions that take many claims to answer, such as a worst case."""
