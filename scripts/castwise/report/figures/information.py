"""The features' mutual information with the target."""

from matplotlib.figure import Figure

from castwise.data.names import counted
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, PALE, fit, panels
from castwise.wording import joined

MOST_BARS = 40
BARS_BELOW_CUT = 5


def draw(sheet: Sheet) -> Figure:
    table = sheet["mutual_information"]
    table = table.head(min(MOST_BARS, table["selected"].sum() + BARS_BELOW_CUT))
    figure, (left, right) = panels(2, height=1.0 + 0.16 * len(table), sharey=True)
    left.get_gridspec().set_width_ratios([3, 1])  # type: ignore[union-attr]
    colours, places = table["selected"].map({True: BLUE, False: PALE}), range(len(table))
    left.barh(places, table["information"].clip(lower=0), color=colours)
    left.set_yticks(places, [fit(name, 40, 1) for name in table["feature"]])
    left.set(xlabel=fit(f"Mutual information with {sheet.task.target} (nats)", 50), ylim=(len(table) - 0.4, -0.6))
    right.barh(places, 100 * table["share_of_folds"], color=colours)
    right.set(xlabel="Folds that kept it (%)", xlim=(0, 100))
    return figure


def describe(sheet: Sheet) -> str:
    table = sheet["mutual_information"]
    kept = table[table["selected"]]
    return (
        f"On all rows, the most informative of {counted(len(table), 'column')} {'are' if len(kept) > 1 else 'is'} "
        f"{joined(kept['feature'].head(3).tolist())}; the final model uses the top {len(kept)} (blue). No score rests "
        "on this ranking: the selection is redone on the training rows of each fold, and "
        f"every fold kept {(kept['share_of_folds'] == 1).sum()} of these."
    )
