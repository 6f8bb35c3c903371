"""The one exception for mistakes that the user can mend."""

import difflib
from collections.abc import Iterable

USER_ERROR_EXIT_CODE = 2
_MOST_SHOWN = 20


class UserError(Exception):
    """A problem with the user's file or settings. The message names the place and the remedy."""


def damaged(file: str, kind: str) -> UserError:
    return UserError(f"{file} is damaged, cut short or protected, or it is not {kind}. Save or copy it again.")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, else those that contain this one, else the first few."""
    typed, by_folded = name.casefold().strip(), {candidate.casefold(): candidate for candidate in known}
    containing = [folded for folded in by_folded if typed and typed in folded]
    offered = difflib.get_close_matches(typed, by_folded, n=1) or containing
    quoted = [f"'{by_folded[folded]}'" for folded in offered or by_folded]
    shown = ", ".join(quoted[:_MOST_SHOWN])
    if len(quoted) > _MOST_SHOWN:
        return f"Choose from {shown}, ..."
    return f"Did you mean {'one of ' * (len(offered) > 1)}{shown}?" if offered else f"Choose from {shown}."
