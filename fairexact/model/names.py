"""How groups and features are spelled."""

from fairexact.errors import InputError, quoted


def is_missing(value: object) -> bool:
    """None, NaN, or one of pandas' missing values."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA refuses to be a truth value
        return True


def name_of(value: object, what: str = "name") -> str:
    """The text that identifies a group or feature. A tuple names an intersection."""
    if isinstance(value, tuple | list):
        parts = [name_of(part, what) for part in value]
        return parts[0] if len(parts) == 1 else ", ".join(map(_unambiguous, parts))
    text = "" if is_missing(value) else str(value).strip()
    if not text:
        raise InputError(f"a {what} is missing: found {quoted(value)}")
    return text


def _unambiguous(part: str) -> str:
    return '"' + part.replace('"', '""') + '"' if "," in part or '"' in part else part
