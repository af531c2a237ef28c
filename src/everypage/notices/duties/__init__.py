"""The compliance matrix: which sentences bind whom."""
