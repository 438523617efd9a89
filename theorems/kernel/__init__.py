"""All that a verdict trusts, beside the reader. It imports nothing but the standard library.

Read it in this order:

``terms``, ``names``, ``binding``, ``substitution``, ``logic``, ``definedness``, ``exponents``
    What a statement is, and where it has a value.
``proof``, ``check``
    What a proof is, and how one becomes a theorem.
``existence``, ``finiteness``, ``assumptions``, ``lifting``, ``citing``
    Which averages exist, and the rules that need them to.
``quantifier_rules``, ``congruence``, ``class_rules``, ``normal_form``, ``writing_out``
    The rules for quantifiers, equals and classes.
``rules``, ``analysis_rules``, ``calculus``, ``quotients``, ``boxes``, ``reals``
    The rules for roots, ``exp`` and ``log``.
``algebra``, ``cases``, ``signs``; ``arithmetic``, ``smtlib``
    How a block is closed: here, or by a solver.
``evaluate``, ``specialising``, ``witness``; ``families``, ``conditions``, ``putting_in``
    What a counterexample is, and a family of them.
``formulas``, ``certificate``
    The claim in a file.
"""
