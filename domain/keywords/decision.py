"""This module decides whether a record goes to OnBase (OP-004), and as which calls (OP-005).

A run, a dry run and a replay all call `decide`. Its numbered steps are the specification's.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from domain import rules
from domain.errors import RuleError
from domain.keys import QUERY_TYPES, Key, danger_in, names_of
from domain.keywords.flags import Flags, default_flags, flags_for, resolve
from domain.keywords.instruction import Instruction
from domain.keywords.records import KeywordUpdate, Record
from domain.keywords.relation import KeyChanges
from domain.text import canonical, is_blank, outside_xml, same_value, upper

# Stored with each decision. Raise it when `decide` starts to answer differently.
RULES_VERSION = 1


@dataclass(frozen=True, slots=True)
class DecisionSettings:
    """These settings are all that a decision depends on, besides the record.

    `custom_queries` is keyed by the doc type group in its canonical form.

    A count of 0 is not believed for `changed_keys`. For example, record 7 renumbers claim A to B,
    and record 8 secures B. Imaging counted no documents for B, but they are there once 7 is sent.
    """

    count_documents: bool
    custom_queries: dict[str, str]
    flags: Flags = field(default_factory=default_flags)
    changed_keys: tuple[Key, ...] = ()

    def narrowed_to(self, record: Record) -> "DecisionSettings":
        """Keeps only the custom query and the flag that this record uses, for storing with it."""
        group = canonical(record.doc_type_group)
        queries = {g: query for g, query in self.custom_queries.items() if g == group}
        return replace(self, custom_queries=queries, flags=flags_for(record.keyword, self.flags))

    def with_changed_keys_of(self, record: Record, key_changes: KeyChanges) -> "DecisionSettings":
        if not self.count_documents:
            return self
        empty = (update.keys.query for update in record.updates if update.document_count == 0)
        keys = tuple(key for key in empty if key and key_changes.may_hide_documents(key, record.id))
        return replace(self, changed_keys=keys) if keys else self

    def changed(self, changes: dict[str, Any]) -> "DecisionSettings":
        """Applies a replay's what-if settings. Their flags are merged with these, name by name."""
        return replace(self, **changes | {"flags": self.flags | changes.get("flags", {})})


class Verdict(StrEnum):
    """A verdict says that a record is sent, or why it is not. The values are stored."""

    SEND = "send"
    SAME_VALUE = "same value"
    NO_DOCUMENTS = "no documents"


@dataclass(frozen=True)
class Decision:
    """A decision is the verdict on one record, with its calls and the rules that led to them.

    Its values are those after a flag's translation to Y or N.
    """

    prior_value: str | None
    new_value: str | None
    verdict: Verdict
    rules: tuple[str, ...]  # the verdict's own rule comes first
    instructions: tuple[Instruction, ...] = ()
    without_documents: tuple[Key | None, ...] = ()

    @cached_property
    def keys_without_documents(self) -> frozenset[Key | None]:
        return frozenset(self.without_documents)

    @property
    def lacks_documents(self) -> bool:
        """Whether any update is left unsent because Imaging counted no documents for it."""
        return self.verdict is Verdict.NO_DOCUMENTS or bool(self.without_documents)


def decide(record: Record, settings: DecisionSettings) -> Decision:
    """Raises RuleError, rather than give some of a record's instructions and not others."""
    keyword = _keyword_of(record, settings)
    prior_value = resolve(keyword, record.prior_value, settings.flags)  # step 1
    new_value = resolve(keyword, record.new_value, settings.flags)
    is_unchanged = same_value(prior_value, new_value)
    changed_keys = frozenset(settings.changed_keys)

    def has_documents(update: KeywordUpdate) -> bool:
        return bool(update.document_count) or update.keys.query in changed_keys

    if settings.count_documents and any(map(has_documents, record.updates)):  # step 4
        verdict, rule = Verdict.SEND, rules.DOCUMENT_COUNT
    elif is_unchanged:  # step 5
        verdict, rule = Verdict.SAME_VALUE, rules.EQUAL_VALUES
    elif settings.count_documents:  # step 6
        verdict, rule = Verdict.NO_DOCUMENTS, rules.DOCUMENT_COUNT
    else:  # step 7
        verdict, rule = Verdict.SEND, rules.DOCUMENT_COUNT

    instructions, without_documents = [], []
    if verdict is Verdict.SEND:
        for update in record.updates:  # OP-003, step 6
            if settings.count_documents and not has_documents(update):
                without_documents.append(update.keys.query)
            else:
                query = _custom_query(record, settings)
                instructions.append(_instruction(update, query, keyword, new_value))

    translated = [rules.FLAGS] if canonical(keyword) in settings.flags else []
    cited = (rule, *translated, *_rules_of_calls(instructions, is_unchanged=is_unchanged))
    return Decision(
        prior_value, new_value, verdict, cited, tuple(instructions), tuple(without_documents)
    )


def value_sent(resolved: str | None) -> str | None:
    """Returns the value in capitals (INF-008), or None, which deletes the keyword (BR-OBKS-007)."""
    return None if resolved is None or is_blank(resolved) else upper(resolved)


def _keyword_of(record: Record, settings: DecisionSettings) -> str:
    """Returns the record's keyword, or raises RuleError if the record is too incomplete."""
    if record.defect:
        raise RuleError(record.defect.problem, rules.MALFORMED_RECORD)
    if record.keyword is None or is_blank(record.keyword):  # step 2
        raise RuleError("its OnBaseKeyword is null or blank", rules.DECISION)
    if settings.count_documents and any(u.document_count is None for u in record.updates):
        raise RuleError(
            "its documents were not counted, so the outcome cannot be known", rules.DOCUMENT_COUNT
        )
    return record.keyword


def _custom_query(record: Record, settings: DecisionSettings) -> str:
    query = settings.custom_queries.get(canonical(record.doc_type_group))
    if query is None:
        group = record.doc_type_group or ""
        cause = f'doc type group "{group}" is not in keywords.custom_queries'
        raise RuleError(cause, rules.CUSTOM_QUERY)
    return query


def _instruction(
    update: KeywordUpdate, custom_query: str, keyword: str, new_value: str | None
) -> Instruction:
    key = update.keys.query
    if key is None:
        cause = f"an update's key is blank: it names no {names_of(QUERY_TYPES)}"
        raise RuleError(cause, rules.UNSAFE_KEY)
    if danger := danger_in(key.value):
        raise RuleError(f"an update's {key.type.lower()} {danger}", rules.UNSAFE_KEY)

    value = value_sent(new_value)
    for name, text in (("keyword", keyword), ("new value", value)):
        if text and (character := outside_xml(text)):
            cause = f"its {name} holds {character}, which XML cannot carry"
            raise RuleError(cause, rules.XML_TEXT)
    return Instruction(
        custom_query, key, keyword, value, update.document_count, update.claims_policy
    )


def _rules_of_calls(instructions: list[Instruction], *, is_unchanged: bool) -> list[str]:
    if not instructions:
        return []
    cited = [rules.KEY_PRECEDENCE, rules.CUSTOM_QUERY]
    if instructions[0].value is None:
        cited.append(rules.EMPTY_DELETES)
    if is_unchanged:
        cited.append(rules.EQUAL_BUT_SENT)
    return cited
