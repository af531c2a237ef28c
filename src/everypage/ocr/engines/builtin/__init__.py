"""Our own engine: a quick reader, and a careful one for what that doubts."""
