"""What one key's view may say of each event (AUD-005).

The view can be handed to a claimant or an insured, so it is built from a list of allowed fields,
and not by searching for what to hide. It has the key's own keywords, values, statuses, times, rules
and accounts. It has no free text from OnBase, Imaging or an operator, and no values that read-back
saw. An event that is not listed here shows only its name.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from application.ports.journal import JournalReader, Search
from application.sentences import describe
from application.sentences.records import quoted
from application.views.fold import Transition
from application.wording import counted, utc
from domain.claim_numbers import ClaimNumbers
from domain.keys import Key, KeyType
from domain.keywords import events as record
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.events import Waived
from domain.keywords.records import Record
from domain.keywords.relation import keys_among, renamed_by
from domain.keywords.sync import KeywordSync
from domain.retention import batch, holds
from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from domain.text import canonical

# The ordinary sentences of these events hold nothing but allowed fields.
_SAFE_AS_THEY_ARE = (
    record.Skipped,
    record.Attempted,
    record.Sent,
    record.Interrupted,
    record.Overtaken,
    record.Withdrawn,
    record.StrayReplaced,
    record.Closed,
    batch.Archived,
    batch.BatchWithdrawn,
    holds.Excluded,
)


class KeyPart(NamedTuple):
    """All that one key's view shows of an event, beyond its name, time, rules, run and account."""

    key: Key
    sentence: str
    keyword: str | None = None
    prior_value: str | None = None
    new_value: str | None = None


class Share(NamedTuple):
    """How much of a record is about the key that was asked for."""

    key: Key  # as the record spells it
    own_keys: list[Key | None]  # the keys of the updates that are this key's own, if any
    shows_values: bool

    @property
    def has_other_types(self) -> bool:
        """Whether some of its own calls go by another type of key, as a person's go by claim."""
        return any(key and key.type is not self.key.type for key in self.own_keys)


@dataclass
class OneKey:
    """The key that was asked for, of whichever type. `other_numbers` come from renumberings."""

    value: str
    other_numbers: list[str]
    _last_share: tuple[Record, Share | None] | None = None

    @classmethod
    def named(cls, key: str, journal: JournalReader, until: Search) -> Self:
        return cls(canonical(key), journal.connected_numbers([key], until.before).others(key))

    @cached_property
    def claim_numbers(self) -> ClaimNumbers:
        """Every number that may mean this claim, by the rule of what a legal hold covers."""
        return ClaimNumbers([self.value, *self.other_numbers])

    def is_asked(self, key: Key | None) -> bool:
        return key is not None and canonical(key.value) == self.value

    def own_claims(self, its: RetentionBatch) -> list[DueClaim]:
        return [claim for claim in its.claims if claim.number in self.claim_numbers]

    def key_of_call(self, call: Instruction) -> Key | None:
        """This key as the call spells it, if the call goes by it or renumbers documents to it."""
        given = keys_among(call.keyword, call.value)
        if not self._reaches(call.key, given):
            return None
        return next(filter(self.is_asked, (call.key, *given)))

    def share_of(self, change: Record) -> Share | None:
        """Returns this key's share of the record, or None if the record does not name the key.

        The last answer is cached, since a person's record may have thousands of claims and events.
        """
        if not (self._last_share and self._last_share[0] is change):
            self._last_share = change, self._share_of(change)
        return self._last_share[1]

    def _share_of(self, change: Record) -> Share | None:
        key = next(filter(self.is_asked, (*change.all_keys(), *renamed_by(change))), None)
        if key is None:
            return None
        keys = list(dict.fromkeys(update.keys.query for update in change.updates))
        own = [each for each in keys if self._reaches(each, renamed_by(change))]
        is_trigger = self.is_asked(change.keys.trigger)
        if is_trigger:
            # A person's or a policy's change may be made claim by claim, and is still its own.
            own += [each for each in keys if each and each.type is not key.type and each not in own]
            if not own and (key.type is KeyType.PERSON or not any(keys)):
                own = keys or [None]
        return Share(key, own, is_trigger or bool(own))

    def _reaches(self, key: Key | None, old_and_new: list[Key]) -> bool:
        """Whether a call by that key is this key's own, or renumbers it."""
        if key is None:
            return False
        return self.is_asked(key) or any(
            self.is_asked(other) and other.type is key.type for other in old_and_new
        )

    def part_of(self, step: Transition) -> KeyPart | None:
        """Returns what this key's view shows of the event, or None if it is not about this key."""
        view = step.view
        if isinstance(view, KeywordSync):
            return self._of_record(step, view)
        if isinstance(view, ReadBack):
            return self._of_read_back(step, view)
        if isinstance(view, RetentionBatch) and (own := self.own_claims(view)):
            return KeyPart(Key(KeyType.CLAIM, own[0].number), _batch_sentence(step, view, own))
        if isinstance(step.event, holds.HoldEvent) and step.event.number in self.claim_numbers:
            return KeyPart(Key(KeyType.CLAIM, step.event.number), _hold_sentence(step))
        return None

    def _of_record(self, step: Transition, sync: KeywordSync) -> KeyPart | None:
        event, change = step.event, sync.state.record
        if isinstance(event, record.Cleared) and not event.record:  # format 1 kept only its keys
            key = next(filter(self.is_asked, event.keys), None)
            return KeyPart(key, describe(event)) if key else None
        if change is None or (share := self.share_of(change)) is None:
            return None

        call, keyword = step.call, change.keyword if share.shows_values else None
        if call:
            if self.key_of_call(call) is None:
                return None
            return KeyPart(share.key, _record_sentence(step), call.keyword, new_value=call.value)
        if isinstance(event, record.Skipped):
            is_of_update = event.key or event.reason is record.SkipReason.UPDATE_WITHOUT_DOCUMENTS
            if is_of_update and not self._reaches(event.key, renamed_by(change)):
                return None

        sentence = self._summary(step, sync, share) or _record_sentence(step)
        if not (isinstance(event, record.HoldsRecord) and event.record):
            return KeyPart(share.key, sentence, keyword)
        if change.defect or not share.shows_values:
            what = "A malformed record." if change.defect else "A change of another key names it."
            return KeyPart(share.key, f"{what} {sentence}", keyword)
        values = change.prior_value, change.new_value
        what = f"{keyword or 'An unnamed keyword'} changed from {' to '.join(map(quoted, values))}."
        return KeyPart(share.key, f"{what} {sentence}", keyword, *values)

    def _summary(self, step: Transition, sync: KeywordSync, share: Share) -> str | None:
        """Words Decided and Processed for this key, since they cover other keys' calls too."""
        own, state = set(share.own_keys), sync.state
        if isinstance(step.event, record.Decided):
            calls = step.event.decision.instructions
            if not calls:
                return f"Nothing to send: {step.event.decision.verdict}."
            own_calls = sum(call.key in own for call in calls)
            others = f", and {len(calls) - own_calls:,} for others" if calls[own_calls:] else ""
            return f"To send: {counted(own_calls, 'call')} for this key{others}."
        if isinstance(step.event, record.Processed):
            made = [
                c for key in own for c in state.calls.to(key) if (c.reached or 0) > state.appeared
            ]
            if not made:
                return f"{describe(step.event)} OnBase accepted no call for this key."
            if all(call.is_in_doubt for call in made):
                return f"{describe(step.event)} Nobody knows if OnBase received this key's call."
            return describe(step.event)
        return None

    def _of_read_back(self, step: Transition, read_back: ReadBack) -> KeyPart | None:
        call = read_back.instruction
        if (key := self.key_of_call(call)) is None:
            return None
        if isinstance(step.event, Waived):
            sentence = f"{step.event.account} waived the call."
        else:
            sentence = _cause(step) or f"The result of reading it back: {step.after.status}."
        return KeyPart(key, sentence, call.keyword, new_value=call.value)


def _record_sentence(step: Transition) -> str:
    match event := step.event:
        case record.Listed(record=listed):
            queued = f" It was queued at {utc(listed.queued)}." if listed.queued else ""
            return f"Imaging listed it.{queued}"
        case record.Held():
            return f"It is held, so as not to overtake record {event.behind}."
        case record.Failed():
            return _cause(step) or "It failed."
        case record.Cleared():
            return "Imaging cleared it, not processed: its person does not exist."
        case record.Dismissed() | record.Acknowledged():
            return f"{event.account} dismissed it, so the rest is never sent."
        case record.StraysDismissed():
            return f"{event.account} dismissed the calls that it no longer asks for."
        case record.Reopened():
            return f"{event.account} reopened it for a {'repair' if event.lost else 'resend'}."
    return _plain(step)


def _batch_sentence(step: Transition, its: RetentionBatch, own: list[DueClaim]) -> str:
    others = counted(len(its.claims) - len(own), "other claim")
    match event := step.event:
        case batch.Planned():
            rows = ", ".join(f"{c.number} (id {c.id}, closed {c.close_date})" for c in own)
            return f"Due on {event.day}: {rows}. Its batch has {others}."
        case batch.BatchAttempted():
            return f"Asking OnBase to archive a retention request for this claim and {others}."
        case batch.BatchFailed():
            return _cause(step) or "A legal hold on one of its claims stopped the batch."
        case batch.Resolved():
            outcome = f"archived, document {its.document_id}" if its.is_archived else "not archived"
            return f"{event.account} resolved it as {outcome}."
        case batch.Marked():
            is_marked = any(claim.id in event.ids for claim in own)
            which = "this claim" if is_marked else "other claims of the batch, but not this one,"
            return f"Imaging marked {which} as user {event.audit_user}."
        case batch.Superseded():
            return "The batch was never archived, and is closed."
    return _plain(step)


def _hold_sentence(step: Transition) -> str:
    match event := step.event:
        case holds.Placed():
            return f"{event.account} placed it under a legal hold."
        case holds.Lifted():
            return f"{event.account} lifted a legal hold on it."
        case holds.LatenessAcknowledged():
            return f"{event.account} acknowledged that the legal hold came too late."
    return _plain(step)


def _cause(step: Transition) -> str | None:
    return step.after.trouble.cause.sentence if step.after.trouble else None


def _plain(step: Transition) -> str:
    event = step.event
    return describe(event) if isinstance(event, _SAFE_AS_THEY_ARE) else f"{event.name}."
