"""The command's options. Only argparse is imported until a command runs, so that --help answers at once."""

import argparse
import importlib
import io
import os
import signal
import sys
import warnings
from pathlib import Path

from castwise import __version__
from castwise.errors import USER_ERROR_EXIT_CODE, UserError

ABOUT = """Can this be predicted for alloys we have not cast, what drives it, and what should we change?

  castwise check casts.xlsx --target Cracked                  what is wrong with the table
  castwise run casts.xlsx --target Cracked --out cracks       a model, a verdict and a report
  castwise predict cracks planned.xlsx                        predictions for new casts
  castwise suggest cracks planned.xlsx --vary Speed           the smallest change that lowers the risk
  castwise plan cracks -n 8                                   the casts worth making next"""
RUN_ABOUT = """Cleans the table, tests models on unseen alloys, explains them and writes DIR/report.html.
Run it again after any change: only what depends on the change is redone.

  castwise run casts.xlsx --target Cracked --out cracks
  castwise run steels.csv --target Hardness --group Grade --effort quick --out hardness
  castwise run --example hot-tearing --out billets
  castwise run casts.xlsx --target Cracked --out cracks -- --profile slurm     (after --, Snakemake's options)"""
SUGGEST_ABOUT = """Changes only the columns that you name, within your bounds and the model's domain.
The `changes` column says what was changed, and `note` whether the goal is met.

  castwise suggest cracks planned.xlsx --vary Speed=1.1:1.5:0.05 --vary MeltTemp
  castwise suggest hardness steels.csv --goal '>=40' --vary Tempering=200:600:10"""
TABLE_HELP = "a CSV, TSV, xlsx, xls, ods or Parquet file"


def _add_command(
    commands: argparse._SubParsersAction, name: str, summary: str, about: str = ""
) -> argparse.ArgumentParser:
    formatter = argparse.RawDescriptionHelpFormatter
    return commands.add_parser(name, help=summary, description=about or summary, formatter_class=formatter)


def _add_set_option(parser: argparse.ArgumentParser) -> None:
    help_text = "any setting, such as tuning.trials=100 or reading.sheet=Casts (see docs/settings.md)"
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=help_text)


def _csv_path(text: str) -> Path:
    """Excel refuses to open CSV that is named like a workbook."""
    path = Path(text)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".parquet"):
        raise argparse.ArgumentTypeError(f"the output is CSV, which Excel opens. Name it '{path.with_suffix('.csv')}'.")
    return path


def _add_csv_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=_csv_path, metavar="FILE", help="write the CSV here, not to standard output")


def _add_study_options(parser: argparse.ArgumentParser) -> None:
    for name, help_text in {
        "target": "the column to predict; repeat for several",
        "group": "hold out together the rows that share this column, such as a heat or grade; repeatable",
        "drop": "a column not to use, such as one known only after casting; repeatable",
        "keep": "use a column that castwise would leave out; repeatable",
    }.items():
        parser.add_argument(f"--{name}", action="append", default=[], metavar="COL", help=help_text)
    parser.add_argument("--time", metavar="COL", help="hold out blocks of neighbouring dates or cast numbers")
    parser.add_argument("--positive", metavar="VALUE", help="the target's value that is the event, such as cracked")
    parser.add_argument("--preset", metavar="NAME", help=f"a paper's method: {PRESET_NAMES}")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a YAML file of settings; options win over it")
    _add_set_option(parser)


def _add_model_options(parser: argparse.ArgumentParser, takes_table: bool = True) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out folder of an earlier run")
    if takes_table:
        parser.add_argument("table", type=Path, metavar="TABLE", help=f"the new casts: {TABLE_HELP}")
        _add_set_option(parser)
    _add_csv_option(parser)


PRESET_NAMES = "hot-tearing, internal-cracks, undercooling, twinning or hot-ductility"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "castwise", description=ABOUT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"castwise {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    run = _add_command(commands, "run", "test, explain and save a model, with a report", RUN_ABOUT)
    run.add_argument("table", type=Path, nargs="?", metavar="TABLE", help=f"one row per cast or test: {TABLE_HELP}")
    run.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    _add_study_options(run)
    run.add_argument("--effort", choices=["quick", "standard", "paper"], help="budgets of trials and resamples")
    run.add_argument("--example", metavar="NAME", help="run a bundled study, such as hot-tearing, in place of TABLE")
    run.add_argument("--only", choices=["model"], help="build only what predict needs, without testing its skill")
    run.add_argument("--cores", type=int, metavar="N", help="jobs to run side by side (default: every core)")

    check = _add_command(commands, "check", "show how a table is read and what is wrong with it; fits nothing")
    check.add_argument("table", type=Path, metavar="TABLE", help=TABLE_HELP)
    _add_study_options(check)
    check.add_argument("--json", action="store_true", help="print JSON, for scripts")

    predict = _add_command(commands, "predict", "add predictions, and whether to trust them, to a table of new casts")
    _add_model_options(predict)
    predict.add_argument("--explain", action="store_true", help="add each row's three largest contributions")

    suggest = _add_command(
        commands, "suggest", "find the smallest change to each cast that meets a goal", SUGGEST_ABOUT
    )
    _add_model_options(suggest)
    vary_help = "a column that may change, with its bounds, or a category with its levels (COL=A,B); repeatable"
    suggest.add_argument("--vary", action="append", required=True, metavar="COL[=LOW:HIGH[:STEP]]", help=vary_help)
    suggest.add_argument("--goal", metavar="VALUE", help="a probability (default: low), a class, or 40, '>=40', 35:45")

    plan = _add_command(commands, "plan", "list the casts worth making next, where the model is least sure")
    _add_model_options(plan, takes_table=False)
    plan.add_argument("-n", type=int, default=10, metavar="N", help="how many casts (default: 10)")
    plan.add_argument("--seed", type=int, default=0, metavar="N", help="another number gives another batch")

    solidify = _add_command(commands, "solidify", "add liquidus, solidus, freezing range and Kou's cracking index")
    solidify.add_argument("table", type=Path, metavar="TABLE", help=f"aluminium alloys in wt%%: {TABLE_HELP}")
    _add_set_option(solidify)
    _add_csv_option(solidify)
    solidify.add_argument("--database", type=Path, metavar="FILE", help="a TDB file, in place of COST 507")
    solidify.add_argument("--cores", type=int, metavar="N", help="alloys to compute side by side (default: every core)")
    return parser


def _parse(words: list[str]) -> argparse.Namespace:
    parser = build_parser()
    arguments, spare = parser.parse_known_args(words)
    if spare:
        hint = 'Put quotation marks around a name with spaces, as in "Melt temp", and repeat an option for each column.'
        is_option = any(word.startswith("-") for word in spare)
        parser.error(
            f"not understood: {' '.join(spare)}. {f'See castwise {arguments.command} -h.' if is_option else hint}"
        )
    if "folder" in arguments and "table" in arguments and arguments.folder.is_file() and arguments.table.is_dir():
        parser.error(f"the folder comes first: castwise {arguments.command} {arguments.table} {arguments.folder}")
    return arguments


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    ours = words[: words.index("--")] if "--" in words and words[0] == "run" else words
    arguments = _parse(ours)
    arguments.snakemake = words[len(ours) + 1 :]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.formatwarning = lambda message, *where, **more: f"Warning: {message}\n"
    try:
        return importlib.import_module(f"castwise.cli.{arguments.command}").run(arguments)
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        return USER_ERROR_EXIT_CODE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
