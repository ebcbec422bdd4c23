"""Launch `korean-cbow evaluate` with this script's arguments."""

import sys

from korean_cbow.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
