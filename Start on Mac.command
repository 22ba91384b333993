#!/bin/sh
# Double-click this file to open the workbook.
cd "$(dirname "$0")" || exit 1
# The python3 that comes with macOS is too old, and may stand before a newer one.
for python in python3.13 python3.12 python3.11 python3.14 python3 python \
    /Library/Frameworks/Python.framework/Versions/Current/bin/python3 /opt/homebrew/bin/python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" workbook.py "$@"
    fi
done
echo "liftlab needs Python 3.11 or newer. Install it from https://www.python.org/downloads/"
echo "Then double-click this file again."
exit 1
