"""When each inferred rule made a difference to a decision."""

from collections.abc import Callable

from domain import rules
from domain.keys import KeyType
from domain.keywords.events import Decided
from domain.text import canonical, is_blank, trim


def _is_triggered_by_a_person(event: Decided) -> bool:
    trigger = event.record.keys.trigger if event.record.keys.person else None
    return trigger is not None and trigger.type is KeyType.PERSON


def _sums_counts(event: Decided) -> bool:
    return event.settings.count_documents and len(event.record.updates) > 1


def _overlooks_the_group(event: Decided) -> bool:
    """Its spelling, or, with nothing to send, that it has no query."""
    group = event.record.doc_type_group
    if event.decision.instructions:
        return group != canonical(group)
    return canonical(group) not in event.settings.custom_queries


def _overlooks_a_flags_spelling(event: Decided) -> bool:
    record = event.record
    texts = (record.keyword, record.prior_value, record.new_value)
    return _is_of_a_flag(event) and any(text and text != canonical(text) for text in texts)


def _keeps_a_blank_flag(event: Decided) -> bool:
    return _is_of_a_flag(event) and is_blank(event.record.new_value)


def _weighs_blanks(event: Decided) -> bool:
    prior, new = event.decision.prior_value, event.decision.new_value
    return (not prior and not new) or any(text and text != trim(text) for text in (prior, new))


def _makes_foreign_capitals(event: Decided) -> bool:
    return not f"{event.decision.prior_value}{event.decision.new_value}".isascii()


def _is_of_a_flag(event: Decided) -> bool:
    return rules.FLAGS in event.decision.rules


SHAPED_BY: dict[str, Callable[[Decided], bool]] = {
    rules.PERSON_TRIGGERS: _is_triggered_by_a_person,
    rules.TOTAL_COUNT: _sums_counts,
    rules.GROUPS: _overlooks_the_group,
    rules.KEYWORD_NAMES: _overlooks_a_flags_spelling,
    rules.FLAGS_STAY: _keeps_a_blank_flag,
    rules.BLANK_VALUES: _weighs_blanks,
    rules.CAPITALS: _makes_foreign_capitals,
}
