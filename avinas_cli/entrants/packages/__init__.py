"""Bots that enter as a requirement, a wheel or a repository, and are never installed here."""
