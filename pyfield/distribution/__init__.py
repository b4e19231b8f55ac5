"""Getting the drop-in folder to a browser: the `pyfield` command and its server."""
