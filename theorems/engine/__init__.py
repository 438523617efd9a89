"""From a claim to a result: prove, refute, sample, certify, bound. Only ``smt`` imports Z3."""
