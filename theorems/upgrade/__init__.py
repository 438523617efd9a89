"""Rewrites a claim file of version 0.1.0, so that it says what that version took it to say."""
