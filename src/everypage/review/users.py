"""Whom the record names when no reviewer is given."""

import getpass


def user_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "unknown"
