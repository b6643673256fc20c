"""What `advreg attack` prints."""

import math
from collections.abc import Sequence

from ..tables.attack import Attack
from .output import print_table

# The list of damage names this many columns, and counts the rest.
LONGEST_LIST = 15


def attacks_as_json(attacks: Sequence[Attack]) -> dict[str, object]:
    model = attacks[0].model
    return {
        "rows": len(attacks[0].rows.y),
        "p": "inf" if math.isinf(model.p) else model.p,
        "delta_units": model.units.value,
        "risk": attacks[0].risk,
        "attacks": [
            {
                "delta": attack.delta,
                "risk": attack.risk,
                "adv_risk": attack.adv_risk,
                "damage": [part._asdict() for part in attack.damage()],
            }
            for attack in attacks
        ],
    }


def print_attacks(attacks: Sequence[Attack]) -> None:
    """The risks at each radius, and the damage at the model's own radius or else at the largest."""
    model = attacks[0].model
    print(f"{len(attacks[0].rows.y)} rows; p = {model.p:g}; delta is in {model.units}.")
    print_table([("delta", "risk", "adversarial risk"), *((each.delta, each.risk, each.adv_risk) for each in attacks)])

    explained = max(attacks, key=lambda attack: (attack.delta == model.delta, attack.delta))
    if not (damage := explained.damage()):
        return
    print(f"\nWhere the damage comes from, at delta {explained.delta:.6g}:")
    lines = [
        (
            part.column,
            "flipped" if part.move is None else f"{part.move:.4g}",
            f"{part.prediction_shift:.4g}",
            f"{part.share:.1%}",
        )
        for part in damage[:LONGEST_LIST]
    ]
    print_table([("column", "moves by", "moves the prediction by", "share of the damage"), *lines])
    if rest := damage[LONGEST_LIST:]:
        print(f"Not shown: {len(rest):,} more column(s), with {sum(part.share for part in rest):.1%} of the damage.")
