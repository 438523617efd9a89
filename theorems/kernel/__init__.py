"""The certificate checker. It imports nothing but the standard library.

Read it in this order: ``terms`` (what a claim is), ``cases`` (case splits and polynomial
identities), ``rules`` (lifting, axioms, what a proof must show), ``reals`` and ``worlds``
(witnesses), ``certificate`` (the file).
"""
