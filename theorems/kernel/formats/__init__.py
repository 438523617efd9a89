"""Each format of certificate, to and from the kernel's types. A released one is read for ever."""
