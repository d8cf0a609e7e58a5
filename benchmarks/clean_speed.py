"""Cleaning beside plain trafilatura, from a page's bytes to its text: `python -m benchmarks.clean_speed FOLDER`."""

import argparse
import gc
import time
from pathlib import Path

import trafilatura

from extraction.cli import OBJECTS_BETWEEN_COLLECTIONS
from extraction.pages.saved import saved_page
from extraction.reading.cleaning import clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.html"))
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # as in the command
    ours = theirs = 0.0
    for file in files:
        data, began = file.read_bytes(), time.process_time()
        clean(saved_page(data, file.name))
        between = time.process_time()
        trafilatura.extract(data)
        ours, theirs = ours + between - began, theirs + time.process_time() - between
    ms = 1000 / len(files)
    print(f"{len(files)} pages: Gid {ours * ms:.0f} ms, trafilatura {theirs * ms:.0f} ms, {theirs / ours:.2f} times")


if __name__ == "__main__":
    main()
