"""castwise suggest."""

import argparse

from castwise.advise.loading import load_predictor
from castwise.advise.suggestions import suggest
from castwise.cli.tables import read_input, reading_of, write_output


def run(arguments: argparse.Namespace) -> int:
    table, predictor = read_input(arguments), load_predictor(arguments.folder)
    reading = predictor.reading_for(table, reading_of(arguments))
    write_output(suggest(predictor, table, reading, arguments.vary, arguments.goal), arguments.out)
    return 0
