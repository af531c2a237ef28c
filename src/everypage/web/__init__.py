"""The review app: a JSON API, and one page that uses it."""
