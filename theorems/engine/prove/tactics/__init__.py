"""Each tactic takes a ``Subgoal``, and returns a block that refutes its facts or else None."""
