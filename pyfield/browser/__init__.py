"""Python's side of a page. Only `bridge`, `mount` and `wasm` need Pyodide."""
