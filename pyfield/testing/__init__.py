"""Test pages that use pyfield in a headless browser. Needs the `testing` extra."""
