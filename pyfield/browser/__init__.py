"""Python's side of a page. Only `bridge`, `mount`, `paint` and `wasm` need Pyodide."""
