"""The documents to submit, and the criteria by which they are judged."""
