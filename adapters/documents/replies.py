"""The parts of the Document API's replies that a read-back needs, under Hyland's names."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from domain.keywords.readback import reading

_DATA_TYPES = {
    "Numeric9": reading.DataType.NUMBER,
    "Numeric20": reading.DataType.NUMBER,
    "Currency": reading.DataType.NUMBER,
    "SpecificCurrency": reading.DataType.NUMBER,
    "FloatingPoint": reading.DataType.NUMBER,
    "Date": reading.DataType.DATE,
    "DateTime": reading.DataType.DATE_TIME,
}


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, coerce_numbers_to_str=True, hide_input_in_errors=True
    )


M = TypeVar("M", bound=Model)


class Collection(Model, Generic[M]):
    items: list[M]


class Identified(Model):
    id: str


class NamedItem(Identified):
    name: str | None = None  # in the account's language
    system_name: str | None = None


class AlphanumericSettings(Model):
    maximum_length: int | None = None


class MaskSettings(Model):
    static_characters: str | None = None


class KeywordTypeDescription(NamedItem):
    data_type: str
    is_security_masked: bool | None = None
    alphanumeric_settings: AlphanumericSettings | None = None
    mask_settings: MaskSettings | None = None

    def for_reading(self) -> reading.KeywordType:
        data_type = _DATA_TYPES.get(self.data_type, reading.DataType.TEXT)
        text = self.alphanumeric_settings if data_type is reading.DataType.TEXT else None
        return reading.KeywordType(
            data_type,
            is_masked=bool(self.is_security_masked),
            max_length=(text and text.maximum_length) or None,
            punctuation=(self.mask_settings and self.mask_settings.static_characters) or "",
        )


class KeywordTypeGroup(Model):
    """Some of the keyword types that one document type has."""

    keyword_types: list[Identified]


class DisplayColumnConfiguration(Model):
    index: int
    type: str | None = None
    keyword_type_id: str | None = None


class DisplayColumn(Model):
    index: int  # a string here, and a number in the configuration
    values: list[str | None] | None = None


class DocumentResult(Identified):
    display_columns: list[DisplayColumn] | None = None
