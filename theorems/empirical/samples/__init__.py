"""Claims about samples, evaluated with real learners and noise samplers."""
