"""Runs pages on worker processes or a cluster, and keeps count."""
