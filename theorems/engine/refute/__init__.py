"""The search for a finite distribution that meets the hypotheses, or breaks the claim."""
