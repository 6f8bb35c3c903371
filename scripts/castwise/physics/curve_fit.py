"""Least-squares fits to one curve's tests, with no starting values.

Both models are linear once two parameters are fixed (the corners' temperatures; the centre and width). A grid over
those two finds the right basin, and a bounded solver finishes the job.
"""

import numpy as np
from scipy.optimize import least_squares

from castwise.physics.ductility import PARAMETERS, gaussian_trough, n_curve

STEPS_PER_GAP = 6
MOST_CORNERS = 60
BASINS = 2
STEEPEST = 2.0  # %/°C
SATURATED = 85.0  # a hot test above this RA may lie on the curve's ceiling of 100
# Where the tests leave a corner free, this faint pull centres it between its neighbours. In points of RA per gap.
CENTRING = 0.05
NUDGE = 1e-8


def fit_n_curve(temperatures: np.ndarray, ra: np.ndarray, level_below_p1: bool = False) -> np.ndarray:
    """p1 to p6. With `level_below_p1`, as for a U curve, p3 is held at 0."""
    tested = np.unique(temperatures)
    low = np.array([tested[0], 0, 0, tested[0], 0, 0])
    high = np.array([tested[-1], 100, 0 if level_below_p1 else STEEPEST, tested[-1], 100, STEEPEST])
    starts = np.clip(_grid_fits(temperatures, ra, level_below_p1), low, high)
    errors = ((n_curve(temperatures, starts) - ra) ** 2).sum(axis=1)
    starts = starts[np.argsort(np.where(starts[:, 1] > starts[:, 4], errors, np.inf), kind="stable")]
    # The error is smooth only while each corner stays between the same two tests, so each such basin is solved alone.
    gaps = np.searchsorted(tested, starts[:, [0, 3]]) - 1
    fits = []
    for best in np.sort(np.unique(gaps, axis=0, return_index=True)[1])[:BASINS]:
        low[[0, 3]], high[[0, 3]] = tested[gaps[best]], tested[gaps[best] + 1]
        fits.append(_polish(temperatures, ra, starts[best], low, high))
    return min(fits, key=lambda fit: fit[0])[1]


def loose_parameters(temperatures: np.ndarray, parameters: np.ndarray, level_below_p1: bool = False) -> list[str]:
    """The parameters that could change without changing the fit: each sloping line needs two tests of its own."""
    tested = np.unique(temperatures)
    fitted = n_curve(tested, parameters)
    tested = tested[(fitted > 0) & (fitted < 100)]
    p1, p4, margin = parameters[0], parameters[3], 0.5
    loose = set()
    if (tested < p1 - margin).sum() < (1 if level_below_p1 else 2):
        loose |= {"p1", "p2"} if level_below_p1 else {"p1", "p2", "p3"}
    if ((tested > p1 + margin) & (tested < p4 - margin)).sum() < 2:
        loose |= {"p1", "p4", "p5"} if level_below_p1 else {"p1", "p2", "p4", "p5"}
    if (tested > p4 + margin).sum() < 2:
        loose |= {"p4", "p5", "p6"}
    return [name for name in PARAMETERS if name in loose]


def fit_gaussian(temperatures: np.ndarray, ra: np.ndarray) -> np.ndarray:
    """Top, depth, centre and width."""
    span = np.ptp(temperatures)
    low = np.array([0, 0, temperatures.min(), span / 50])
    high = np.array([100, 100, temperatures.max(), span])
    grid = np.meshgrid(np.linspace(low[2], high[2], 30), np.geomspace(low[3], high[3], 15))
    centre, width = (axis.ravel() for axis in grid)
    bell = np.exp(-0.5 * ((temperatures - centre[:, None]) / width[:, None]) ** 2)
    top, depth = _linear_fits(np.stack([np.ones_like(bell), -bell], axis=-1), ra).T
    starts = np.clip(np.column_stack([top, depth, centre, width]), low, high)
    start = starts[((gaussian_trough(temperatures, starts) - ra) ** 2).sum(axis=1).argmin()]
    return least_squares(lambda p: gaussian_trough(temperatures, p) - ra, start, bounds=(low, high), ftol=1e-5).x


def _grid_fits(temperatures: np.ndarray, ra: np.ndarray, level_below_p1: bool) -> np.ndarray:
    """The best p1 to p6 for each pair of corners on a grid, and each count of hottest tests on the ceiling."""
    tested = np.unique(temperatures)
    count = min(STEPS_PER_GAP * (len(tested) - 1), MOST_CORNERS)
    corners = np.interp((np.arange(count) + 0.5) / count, np.linspace(0, 1, len(tested)), tested)
    p1, p4 = (corners[index][:, None] for index in np.triu_indices(count, 1))
    descent = np.clip((temperatures - p1) / (p4 - p1), 0, 1)
    cold = np.minimum(temperatures - p1, 0) * (not level_below_p1)
    design = np.stack([1 - descent, cold, descent, np.maximum(temperatures - p4, 0)], axis=-1)
    fits = []
    for ceiling in [np.inf, *tested[tested > temperatures[ra < SATURATED].max(initial=tested[1])]]:
        p2, p3, p5, p6 = _linear_fits(design[:, temperatures < ceiling], ra[temperatures < ceiling]).T
        fits.append(np.column_stack([p1, p2, p3, p4, p5, p6]))
    return np.vstack(fits)


def _linear_fits(design: np.ndarray, ra: np.ndarray) -> np.ndarray:
    """Least squares for each design of (designs, tests, coefficients); a coefficient without tests comes out 0."""
    transposed = design.transpose(0, 2, 1)
    return np.linalg.solve(transposed @ design + 1e-7 * np.eye(design.shape[-1]), transposed @ ra[:, None])[..., 0]


def _polish(
    temperatures: np.ndarray, ra: np.ndarray, start: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[float, np.ndarray]:
    """The least error within the bounds, and its parameters. The solver sees each free parameter as 0 to 1."""
    free = high > low

    def parameters(shares: np.ndarray) -> np.ndarray:
        return low + shares @ np.diag(high - low)[free]

    def residuals(shares: np.ndarray) -> np.ndarray:
        corners = shares[..., [0, -3]]
        return np.concatenate([n_curve(temperatures, parameters(shares)) - ra, CENTRING * (corners - 0.5)], axis=-1)

    def slopes(shares: np.ndarray) -> np.ndarray:
        """All differences in one call, each taken toward the middle so that it stays within the bounds."""
        steps = np.where(shares > 0.5, -NUDGE, NUDGE)
        found = residuals(np.vstack([shares, shares + np.diag(steps)]))
        return (found[1:] - found[0]).T / steps

    shares = (start - low)[free] / (high - low)[free]
    fit = least_squares(residuals, shares, slopes, bounds=(0, 1), ftol=1e-7, max_nfev=60)
    return fit.cost, parameters(fit.x)
