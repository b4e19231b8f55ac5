from pyfield.distribution.cli import main

main()
