"""Columns of categories: finding them in the training rows, and matching new rows to them."""

import re
from collections.abc import Sequence

import numpy as np

from ..array_types import Indices
from .cells import Labels
from .inputs import BLANK
from .options import MOST_CATEGORIES, name_key
from .sheet import HEADER, Sheet

# Genetics writes a pair of alleles as AA, Aa or aa, so there the letter case is the information.
GENOTYPE = re.compile(r"(([a-z])/?\2)+", re.IGNORECASE)


def check_spellings(sheet: Sheet, position: int, labels: Labels) -> None:
    """Refuses two categories that may be one: flat and Flat, or Dr and Dr."""
    if _are_genotypes(labels.texts):
        return
    first_spelling: dict[str, str] = {}
    for code, text in enumerate(labels.texts):
        other = first_spelling.setdefault(_loose_spelling(text), text)
        if other != text:
            raise sheet.error(
                int(np.argmax(labels.codes == code)),
                position,
                f"{text!r} may be another spelling of the category {other!r}",
                f"Spell them alike. If they do differ, give --keep {sheet.names[position]!r}.",
            )


def check_count(sheet: Sheet, position: int, labels: Labels) -> None:
    if len(labels.texts) > MOST_CATEGORIES:
        problem = f"it has {len(labels.texts):,} categories, above the limit of {MOST_CATEGORIES:,}"
        raise sheet.error(HEADER, position, problem, f"Leave it out with --drop {sheet.names[position]!r}.")


def categories_in(labels: Labels, rows: Indices) -> tuple[str, ...]:
    """The categories that occur in these rows, sorted. A missing value is the category BLANK, which comes last."""
    texts = [*labels.texts, BLANK]
    found = {texts[code] for code in np.unique(labels.codes[rows]).tolist()}
    return tuple(sorted(found, key=lambda text: (text == BLANK, text)))


def recode(labels: Labels, categories: Sequence[str]) -> Labels:
    """The same cells, numbered by their place in `categories`. Texts that are not among them are numbered after them.

    A text in another letter case counts as the category, unless that leaves a choice. A missing value counts as BLANK.
    """
    code_of = {category: code for code, category in enumerate(categories)}
    alike: dict[str, list[int]] = {}
    if not _are_genotypes(categories):
        for code, category in enumerate(categories):
            alike.setdefault(_loose_spelling(category), []).append(code)

    texts = [*labels.texts, BLANK]
    new_codes = np.zeros(len(texts), dtype=np.intp)
    for code in np.unique(labels.codes).tolist():
        text = texts[code]
        candidates = alike.get(_loose_spelling(text), [])
        if text not in code_of and len(candidates) == 1:
            new_codes[code] = candidates[0]
        else:
            new_codes[code] = code_of.setdefault(text, len(code_of))
    return Labels(new_codes[labels.codes], list(code_of))


def _loose_spelling(category: str) -> str:
    return name_key(category).removesuffix(".")


def _are_genotypes(categories: Sequence[str]) -> bool:
    """Whether the categories are pairs of alleles, and one of them, such as Aa, shows that the letter case matters."""
    pairs = [category for category in categories if category != BLANK]
    return all(map(GENOTYPE.fullmatch, pairs)) and any(not (pair.isupper() or pair.islower()) for pair in pairs)
