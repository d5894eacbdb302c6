"""`python -m animat`."""

from animat.cli import main

if __name__ == "__main__":
    main()
