"""From a conjecture to a finding. The engine searches, and the kernel decides."""
