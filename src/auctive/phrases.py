"""Turns of phrase that every layer uses."""


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def needs_extra(feature: str, extra: str) -> str:
    # By path, since a package of this name on an index may be somebody else's.
    return f"{feature} needs an extra. In your clone of auctive, run: pip install '.[{extra}]'"
