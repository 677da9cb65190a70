"""Tables whose triples are told apart by a number, so that their overlap is plain to see."""

from pathlib import Path


def table(name, numbers) -> Path:
    path = Path(f"{name}.csv")
    rows = "".join(f"Ur,ruler,King {number}\n" for number in numbers)
    path.write_text(f"subject,predicate,object\n{rows}")
    return path
