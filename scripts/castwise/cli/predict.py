"""castwise predict."""

import argparse
import warnings

from castwise.advise.loading import load_model
from castwise.advise.predictor import Predictor
from castwise.cli.tables import read_input, reading_of, write_output
from castwise.data.names import counted
from castwise.errors import UserError


def run(arguments: argparse.Namespace) -> int:
    table, model = read_input(arguments), load_model(arguments.folder)
    reading = model.reading_for(table, reading_of(arguments))
    if isinstance(model, Predictor):
        predicted = model.predict_table(table, reading, arguments.explain)
    elif arguments.explain:
        raise UserError(f"--explain takes one target's model. Name the folder of one inside '{arguments.folder}'.")
    else:
        predicted = model.predict_table(table, reading)
    write_output(predicted, arguments.out)
    if outside := (~predicted["in_domain"]).sum():
        message = f"Outside the model's domain, and not to be trusted: {outside:,} of {counted(len(predicted), 'row')}."
        warnings.warn(f"{message} domain_reason says why.", stacklevel=1)
    return 0
