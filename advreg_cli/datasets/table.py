"""The data model that sweeps a user's table."""

import hashlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, InstanceOf, ValidationInfo
from pydantic.json_schema import SkipJsonSchema

from ..array_types import Mask, Matrix, Vector
from ..errors import InputError
from ..parameters import AsWord
from ..tables.hints import as_config_keys
from ..tables.options import ReadOptions
from .held_out import RowsModel

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
READING_KEYS = [field.name for field in fields(ReadOptions)]


@dataclass(frozen=True, eq=False)
class _Content:
    """The numbers travel with the model, so workers need no access to the file."""

    X: Matrix
    y: Vector
    movable: Mask
    digest: str


_NOT_READ_YET = _Content(np.empty((0, 0)), np.empty(0), np.empty(0, dtype=bool), "")


class Table(RowsModel):
    """Your own table, in any format that `advreg fit` reads, over repeated splits into training and test rows.
    Its columns are read as `fit` reads them, and an attack leaves categories alone."""

    name = "table"

    path: str = Field(description="The file, relative to the config.")
    target: str = Field(description="The column to predict.")
    drop: Names = Field((), description="Columns to leave out. This list is not swept.")
    encode: Names = Field((), description="Columns of codes, to read as categories. This list is not swept.")
    keep: Names = Field((), description="Identifiers, dates or look-alike categories to use. This list is not swept.")
    drop_missing: bool = Field(False, description="Leave out rows with a missing value.")
    fill_missing: bool = Field(
        False, description="Use each split's training mean for a missing number, and a category for a blank."
    )
    no_header: bool = Field(False, description="The table has no names: they are column1, column2, and so on.")
    decimal: Annotated[Literal["auto", "point", "comma"], AsWord] = Field("auto", description="The decimal mark.")
    encoding: str = Field("utf-8", description="The encoding of a text file.")
    sheet: str = Field("", description="The sheet of a workbook.")

    content: SkipJsonSchema[InstanceOf[_Content]] = Field(_NOT_READ_YET, exclude=True)

    def worked_out(self, info: ValidationInfo) -> dict[str, object]:
        """Reads the file, once for all the points of a sweep, since the sizes follow from it."""
        assert info.context is not None
        loaded, source = info.context["tables"], (info.context["folder"] / self.path, self.target, self._options())
        if source not in loaded:
            loaded[source], notes = _read(*source)
            info.context["notes"] += notes
        read = {"content": loaded[source]}
        return RowsModel.worked_out(self.model_copy(update=read), info) | read

    def rows(self) -> tuple[Matrix, Vector]:
        return self.content.X, self.content.y

    def movable(self) -> Mask:
        return self.content.movable

    def parameters(self) -> dict[str, Any]:
        shown = {key: value for key, value in super().parameters().items() if key not in READING_KEYS}
        # Two readings of one file must not pass for one data point.
        options = asdict(self._options())
        changed = [f"{key}: {value}" for key, value in options.items() if value != getattr(ReadOptions, key)]
        return shown | {"reading": "; ".join(changed)}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"path": self.content.digest, "target": "", "reading": ""}

    def _options(self) -> ReadOptions:
        return ReadOptions(**{key: getattr(self, key) for key in READING_KEYS})


def _read(path: Path, target: str, options: ReadOptions) -> tuple[_Content, list[str]]:
    from ..tables.dataset import read_dataset
    from ..tables.inputs import continuous_features

    try:
        dataset = read_dataset(path, target, options)
    except InputError as error:
        raise InputError(error.message, as_config_keys(error.hint)) from None
    movable = continuous_features(dataset.inputs)
    digest = hashlib.blake2b(repr(dataset.X.shape).encode())
    for array in (dataset.X, dataset.y, movable):
        digest.update(array.data)
    return _Content(dataset.X, dataset.y, movable, digest.hexdigest()), list(map(as_config_keys, dataset.notes))
