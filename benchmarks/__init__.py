"""Measures everypage beside its peers, and through each of its doors."""
