"""What a grant office reads out of a funding notice: its fields and its obligations."""
