"""`python -m pyfield.testing` makes sure that there is a browser to test in."""

from pyfield.testing.browsers import install_chromium

install_chromium()
