"""The search for a proof. Start at ``prover``, which lists the tactics."""
