"""The entry point of `python -m liftlab`."""

import sys

from liftlab.cli import main

sys.exit(main())
