"""Arithmetic and conditions over columns. The text is parsed and walked, never run."""

import ast
import re
import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from castwise.data.cells import cell_text
from castwise.data.names import find_column, tidy
from castwise.data.numbers import LARGEST, label_key
from castwise.errors import UserError

_MAX_LENGTH = 1000
_MAX_PARTS = 400
_ARITHMETIC = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Mod: np.mod,
}
_COMPARISONS = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_OF_ONE = {"abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "ln": np.log, "log10": np.log10}
_OF_ONE |= {"sin": np.sin, "cos": np.cos, "tan": np.tan, "radians": np.radians}
_OF_MANY = {"min": np.minimum, "max": np.maximum}
_RESPELT = {"^": "**", "&": " and ", "|": " or ", "=": "==", "≤": "<=", "≥": ">=", "×": "*", "−": "-"}
_PIECE = re.compile(r"""`([^`]*)`|"[^"]*"|'[^']*'|[<>=!]=|&&?|\|\|?|[\^=≤≥×−#]|\d[\w.]*|([^\W\d]\w*)( *\()?""")
_HELP = (
    "Use columns, numbers, + - * / ^, comparisons, and, or, not, in, and the functions "
    f"{', '.join([*_OF_ONE, *_OF_MANY])}. Put `backticks` around a name with spaces or signs."
)


class _Expression:
    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self.text = text
        self.columns: dict[str, str] = {}  # by the placeholder that stands for each in the tree
        if len(text) > _MAX_LENGTH:
            raise UserError(f"The expression '{text[:40]}...' is too long. Split it into derived columns.")
        source = _PIECE.sub(lambda piece: self._respell(piece, list(columns)), " ".join(text.split()))
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(source.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise self._refusal("cannot be read") from error
        if sum(isinstance(node, ast.expr) for node in ast.walk(self.tree)) > _MAX_PARTS:
            raise self._refusal("has too many parts")

    def _refusal(self, problem: str) -> UserError:
        return UserError(f"The expression '{self.text}' {problem}. {_HELP}")

    def _respell(self, piece: re.Match[str], columns: list[str]) -> str:
        quoted, word, call = piece.groups()
        if piece[0] == "#":
            raise self._refusal("cannot be read")
        if quoted is None and word is None:
            return piece[0] if piece[0][-1] == "=" and len(piece[0]) == 2 else _RESPELT.get(piece[0][0], piece[0])
        if word in ("and", "or", "not", "in") or (call and word in _OF_ONE | _OF_MANY):
            return piece[0]
        if call:
            raise self._refusal(f"calls '{word}', which is not a known function")
        if word in ("True", "False") and word not in columns:
            return f"'{word}'"
        placeholder = f"column{len(self.columns)}"
        self.columns[placeholder] = find_column(word or quoted, columns, f"The expression '{self.text}'")
        return f" {placeholder} "

    def values(self, frame: pd.DataFrame) -> tuple[np.ndarray, bool]:
        """Floats, with NaN for unknown, and whether they are truths."""
        with np.errstate(all="ignore"):
            values = np.broadcast_to(self._number(self.tree, frame), len(frame))
        return np.where(np.abs(values) < LARGEST, values, np.nan), _is_condition(self.tree)

    def _number(self, node: ast.expr, frame: pd.DataFrame) -> Any:
        value = self._value(node, frame)
        if value.dtype == object:
            raise self._refusal("calculates with text")
        return value

    def _value(self, node: ast.expr, frame: pd.DataFrame) -> Any:
        match node:
            case ast.Constant(value=str() as text):
                return np.array(text, dtype=object)
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return np.float64(number)
            case ast.Name(id=placeholder) if placeholder in self.columns:
                cells = frame[self.columns[placeholder]]
                return cells.to_numpy(float, na_value=np.nan) if cells.dtype.kind in "fiub" else cells.to_numpy(object)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
                return self._number(node.operand, frame) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.UnaryOp(op=ast.Not()):
                return 1 - _truth(self._number(node.operand, frame))
            case ast.BinOp(op=operator) if type(operator) in _ARITHMETIC:
                return _ARITHMETIC[type(operator)](self._number(node.left, frame), self._number(node.right, frame))
            case ast.BoolOp(op=operator):
                truths = [_truth(self._number(part, frame)) for part in node.values]
                return reduce(_both if isinstance(operator, ast.And) else _either, truths)
            case ast.Compare():
                steps = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
                return reduce(_both, [self._compare(*step, frame) for step in steps])
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _OF_ONE:
                return _OF_ONE[name](self._number(argument, frame))
            case ast.Call(func=ast.Name(id=name), args=[_, _, *_], keywords=[]) if name in _OF_MANY:
                return reduce(_OF_MANY[name], [self._number(argument, frame) for argument in node.args])
        raise self._refusal("holds something that is not allowed")

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, frame: pd.DataFrame) -> Any:
        if isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.Tuple | ast.List) and right.elts:
            found = reduce(_either, [self._compare(left, ast.Eq(), option, frame) for option in right.elts])
            return found if isinstance(operator, ast.In) else 1 - found
        if type(operator) not in _COMPARISONS:
            raise self._refusal("holds something that is not allowed")
        compare: Callable[..., Any] = _COMPARISONS[type(operator)]
        first, second = self._value(left, frame), self._value(right, frame)
        unknown = pd.isna(first) | pd.isna(second)
        if object in (first.dtype, second.dtype):
            if not isinstance(operator, ast.Eq | ast.NotEq):
                raise self._refusal("orders text, which can only be equal or not")
            first, second = _keys(first), _keys(second)
        return np.where(unknown, np.nan, compare(first, second))


def _keys(values: Any) -> np.ndarray:
    codes, distinct = pd.factorize(np.atleast_1d(values))
    return np.array([*(label_key(tidy(cell_text(value))) for value in distinct.tolist()), ""], dtype=object)[codes]


def _is_condition(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)


def _truth(values: Any) -> Any:
    return np.abs(np.sign(values))


def _both(first: Any, second: Any) -> Any:
    """False and unknown is false."""
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _either(first: Any, second: Any) -> Any:
    return 1 - _both(1 - first, 1 - second)


def columns_in(expression: str, columns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_Expression(expression, columns).columns.values()))


def evaluate(expression: str, frame: pd.DataFrame) -> np.ndarray:
    """Floats (NaN where undefined), or for a condition booleans (False where a blank leaves it open)."""
    values, is_condition = _Expression(expression, list(frame.columns)).values(frame)
    return values == 1 if is_condition else values


def evaluate_numbers(expression: str, frame: pd.DataFrame) -> np.ndarray:
    """Floats throughout: a condition gives 1, 0, or NaN where a blank leaves it open."""
    return _Expression(expression, list(frame.columns)).values(frame)[0]


def breaks(rule: str, frame: pd.DataFrame) -> np.ndarray:
    """The rows in which a condition is known to be false."""
    values, is_condition = _Expression(rule, list(frame.columns)).values(frame)
    if not is_condition:
        raise UserError(f"The rule '{rule}' is not a condition. Write one such as `Speed > 0`.")
    return values == 0
