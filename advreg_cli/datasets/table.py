"""The data model that sweeps a user's table."""

import hashlib
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo
from pydantic.json_schema import SkipJsonSchema

from ..array_types import Matrix, Vector
from ..errors import InputError
from ..parameters import AsWord
from ..tables.options import ReadOptions
from .held_out import RowsModel

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


@dataclass(frozen=True, eq=False)
class _Content:
    """The numbers travel with the model, so workers need no access to the file."""

    X: Matrix
    y: Vector
    digest: str
    reading: str


class Table(RowsModel):
    """Your own table, in any format that `advreg fit` reads, over repeated splits into training and test rows."""

    name = "table"

    path: str = Field(description="The file, relative to the config.")
    target: str = Field(description="The column to predict.")
    drop: Names = Field((), description="Columns to leave out. This list is not swept.")
    encode: Names = Field((), description="Columns of categories, to turn into indicators. This list is not swept.")
    drop_missing: bool = Field(False, description="Leave out rows with a missing value.")
    decimal: Annotated[Literal["auto", "point", "comma"], AsWord] = Field("auto", description="The decimal mark.")
    encoding: str = Field("utf-8", description="The text encoding of a CSV file.")
    sheet: str = Field("", description="The sheet of an xlsx file.")
    content: SkipJsonSchema[Any] = Field(None, exclude=True)

    def prepare(self, info: ValidationInfo) -> None:
        from ..tables.dataset import read_dataset

        assert info.context is not None
        options = ReadOptions(**{key: getattr(self, key) for key in ReadOptions.__dataclass_fields__})
        loaded, source = info.context["tables"], (info.context["folder"] / self.path, self.target, options)
        if source not in loaded:
            try:
                dataset = read_dataset(*source)
            except InputError as error:  # the hints name the options of `fit`, which are keys here
                hint = re.sub(r"--([a-z-]+)", lambda option: f"`{option[1].replace('-', '_')}:`", error.hint)
                raise InputError(error.message, hint) from None
            changed = [key for key, value in vars(options).items() if value != getattr(ReadOptions, key)]
            reading = "; ".join(f"{key}: {getattr(options, key)}" for key in changed)
            digest = hashlib.blake2b(repr(dataset.X.shape).encode())
            digest.update(dataset.X.data)
            digest.update(dataset.y.data)
            loaded[source] = _Content(dataset.X, dataset.y, digest.hexdigest(), reading)
            info.context["notes"] += dataset.notes
        self.__dict__["content"] = loaded[source]

    def rows(self) -> tuple[Matrix, Vector]:
        return self.content.X, self.content.y

    def parameters(self) -> dict[str, Any]:
        reading = {"content", *ReadOptions.__dataclass_fields__}
        shown = {key: value for key, value in super().parameters().items() if key not in reading}
        # Two readings of one file must not pass for one data point.
        return shown | {"reading": self.content.reading}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"path": self.content.digest, "target": "", "reading": ""}
