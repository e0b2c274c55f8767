"""This module asks OnBase about its documents, for `confirm`, `reconcile` and `check`."""

from collections.abc import Callable
from functools import partial

from application.errors import CallError, LockLostError, SettingsError, UnavailableError
from application.ports.remotes import Documents, OpenDocuments
from application.wording import counted, quoted, sentence
from domain.keys import QUERY_TYPES, Key, KeyType
from domain.keywords.decision import DecisionSettings
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import Reading

Retry = Callable[[Callable[[], Reading]], Reading]

_NO_CLAIM = Key(KeyType.CLAIM, "0")  # the trial query needs to run, and need not find anything


def read(documents: Documents, call: Instruction, retry: Retry) -> Reading:
    """Raises CallError only if the run cannot go on, as when OnBase answers nothing at all.

    A failure that is about this query alone becomes the reading's refusal, so that it does not
    keep other calls from being read.
    """
    try:
        return retry(partial(documents.read, call))
    except (UnavailableError, LockLostError):
        raise
    except CallError as error:
        documents.can_run(call.custom_query)  # a probe, which raises if OnBase is down
        return Reading(refusal=str(error))


def check_documents(open_documents: OpenDocuments, settings: DecisionSettings) -> str:
    """Raises SettingsError for each thing that would keep calls from being confirmed."""
    queries = sorted(set(settings.custom_queries.values()))
    names = [*sorted(QUERY_TYPES), *sorted(settings.flags)]
    secured_flags = [name for name, flag in settings.flags.items() if flag.secures]
    faults = []
    with open_documents() as documents:
        types = {name: documents.keyword_type(name) for name in names}
        if barred := [query for query in queries if not documents.can_run(query)]:
            faults.append(
                f"the account cannot run {quoted(barred)} through the Document API. Give it the "
                "right, and ask OnBase's administrator whether the API takes that type of query."
            )
        if missing := [name for name in names if types[name] is None]:
            faults.append(
                f"the account sees no keyword type {quoted(missing)}. Check the name in OnBase and "
                "in keywords.flags, and the account's rights."
            )
        if masked := [name for name in secured_flags if (kind := types[name]) and kind.is_masked]:
            faults.append(
                f"OnBase masks {quoted(masked)}, so a lost securing could never be found. Ask its "
                "administrator to take security masking off that keyword type."
            )
        if not faults:
            trial = documents.read(Instruction(queries[0], _NO_CLAIM, KeyType.CLAIM.value, None))
            if trial.refusal:
                faults.append(sentence(f'a trial of "{queries[0]}" failed: {trial.refusal}'))
    if faults:
        raise SettingsError(*faults)
    return (
        f"signed in, can run {counted(len(queries), 'custom query', 'custom queries')}, found "
        f"{counted(len(types), 'keyword type')}, and ran one query"
    )
