"""Runs a script and notes which lines of one file ran: `line_coverage.py SITE FILE RESULT SCRIPT ...`.

SITE holds coverage.py. It is on the path only while that is imported, so the script stays isolated.
"""

import glob
import json
import runpy
import sys


def main(site: str, measured: str, result: str, *script: str) -> None:
    sys.path.append(site)
    import coverage

    sys.path.remove(site)
    recorder = coverage.Coverage(data_file=None, config_file=False, include=[glob.escape(measured)])
    sys.argv = list(script)
    with recorder.collect():
        runpy.run_path(script[0], run_name="__main__")
    with open(result, "w") as file:
        json.dump(recorder.get_data().lines(measured) or [], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
