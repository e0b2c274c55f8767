"""The legacy names of settings: valid at the top of the file, and the Environment API's keys."""

from typing import Any

from application.errors import SettingsError

LEGACY_NAMES = {
    ("keywords", "asynchronous"): "OnBaseKeywordSync.onbaseasync",
    ("keywords", "count_documents"): "OnBaseKeywordSync.getdocumentcount",
    ("keywords", "sleep_ms"): "OnBaseKeywordSync.onbaseclientsleepmilliseconds",
    ("keywords", "custom_queries"): "OnBaseKeywordSync.customquerymappings",
    ("keywords", "url"): "OnBaseKeywordUpdateServiceUrl",
    ("retention", "batch_size"): "processob3pretention.processbatchsize",
}
_SETTING_OF = {name.lower(): setting for setting, name in LEGACY_NAMES.items()}
_PREFIXES = {name.partition(".")[0] for name in _SETTING_OF if "." in name}


def setting_named(legacy_name: str) -> tuple[str, str] | None:
    return _SETTING_OF.get(legacy_name.lower())


def modernise(document: dict[str, Any]) -> dict[str, Any]:
    """Moves each legacy name's value to its section. Other names are left for the caller."""
    flat: dict[str, Any] = {}
    for name, value in document.items():
        if name.lower() in _PREFIXES and isinstance(value, dict):  # a dotted name left unquoted
            flat |= {f"{name}.{inner}": item for inner, item in value.items()}
        else:
            flat[name] = value

    modern = {name: value for name, value in flat.items() if not setting_named(name)}
    for name, value in flat.items():
        if setting := setting_named(name):
            section, key = setting
            table = modern.setdefault(section, {})
            if isinstance(table, dict) and not _agree(table.setdefault(key, value), value):
                raise SettingsError(f"{name} and {section}.{key} are one setting, but disagree.")
    return modern


def _agree(one: object, other: object) -> bool:
    return str(one).strip().lower() == str(other).strip().lower()
