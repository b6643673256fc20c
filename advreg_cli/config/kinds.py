"""The built-in data models, estimators and attack, as kinds that a grid can build."""

import math
import typing
from collections.abc import Collection, Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from ..datasets.base import DataModel
from ..formulas import has_operator
from ..parameters import Exponent, Settings, components_in, size_or_word
from ..sweep_estimators.base import Estimator
from .document import Document, KeyPath
from .grid import Kind
from .validation import keys_of, validate

S = TypeVar("S", bound=Settings)


class Attack(Settings):
    """The attack that every fit is tested against."""

    p: Exponent = Field(2.0, description="Norm of the attack, from 1 to `inf`.")
    delta: Annotated[float | Literal["train"], size_or_word("train")] = Field(
        description="Its radius, on the scaled inputs. `train`: each estimator's own training radius."
    )


NO_ATTACK = Attack.model_construct(p=math.nan, delta=0.0)


def data_models() -> dict[str, type[DataModel]]:
    """The built-in data models, by their names in a config."""
    return components_in("advreg_cli.datasets", DataModel)


def estimators() -> dict[str, type[Estimator]]:
    """The built-in estimators, by their names in a config."""
    return components_in("advreg_cli.sweep_estimators", Estimator)


def unswept_keys(model: type[Settings]) -> list[str]:
    """The keys whose one value is a list of names, and the estimator's label."""
    lists = [key for key, field in model.model_fields.items() if typing.get_origin(field.annotation) is tuple]
    return [*lists, "label"]


def built_in_kind(document: Document, path: KeyPath, model: type[S], context: Mapping[str, object]) -> Kind[S]:
    """The kind for the entry at `path`. `context` goes to the model's validators."""
    types = {field.alias or key: field.annotation for key, field in model.model_fields.items()}
    numeric_keys = {key for key, annotation in types.items() if float in (annotation, *typing.get_args(annotation))}

    def is_formula(key: str, text: str, names: Collection[str]) -> bool:
        if issubclass(model, DataModel):  # It is what the formulas are of.
            return False
        return key in numeric_keys and (text.strip() in names or has_operator(text))

    return Kind(
        keys_of(model),
        lambda values: validate(document, path, model, values, context),
        is_formula,
        whole_keys=[key for key in types if types[key] is int],
        unswept_keys=unswept_keys(model),
    )
