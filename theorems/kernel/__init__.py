"""What every proof trusts. It imports nothing but the standard library.

Read it in this order:

``terms``, ``binding``, ``logic``, ``definedness``, ``exponents``
    What a statement is, and where it has a value.
``proof``, ``rules``, ``algebra``, ``cases``, ``check``
    What a proof is, and how one becomes a theorem.
``existence``, ``normal_form``, ``class_rules``, ``writing_out``
    The rules for classes, sums and rearranged averages.
``reals``, ``evaluate``, ``witness``
    What a counterexample is.
``formats``, ``certificate``
    Both of them as a file.
"""
