"""From text or SymPy to a Claim, and a claim's exact value on a finite distribution.

A statement has two forms. As *written* it keeps its calls, ``("call", name, arguments,
keywords)``, and is what readers see. *Expanded*, it is a term of ``theorems.kernel.terms``.
"""
