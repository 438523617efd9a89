"""Certificate files, to and from the kernel's types. None of this is trusted."""
