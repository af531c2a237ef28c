"""Opens PDF and image files as sheets: pixels, and a text layer if there is one."""
