"""This module calls OnBase's KeywordUpdate operation (OP-005).

Each call submits one E-Form, which has one query parameter to find the documents and one action to
change a keyword on them.
"""

from pathlib import Path

from zeep.xsd.const import Nil

from adapters.http.connection import Connection
from adapters.onbase.operation import Payload, SoapOperation, probe_service, strings
from application.ports.remotes import KeywordCall, Pace
from application.retries import Retries
from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction

_EXAMPLE = Instruction("query", Key(KeyType.CLAIM, "1"), "keyword", "value")
_MAX_IDLE_S = 0.5  # most servers keep an idle socket for a second or more


class OnBaseKeywords:
    """This is the `KeywordService` port. Creating it checks that the WSDL fits our request."""

    def __init__(
        self,
        connection: Connection,
        wsdl: Path | str,
        retries: Retries,
        *,
        username: str,
        asynchronous: bool,
    ) -> None:
        self._connection = connection
        self._username = username
        self._asynchronous = asynchronous
        self._operation = SoapOperation("KeywordUpdate", wsdl, connection, retries)
        self._operation.require_fit(self._payload(_EXAMPLE))

    def prepare(self, instruction: Instruction) -> KeywordCall:
        request = self._operation.build(self._payload(instruction))

        def call(pace: Pace) -> int | None:
            result = self._operation.post(request, pace, max_idle_s=_MAX_IDLE_S)
            return None if self._asynchronous else self._operation.document_id(result)

        return call

    def probe(self) -> None:
        probe_service(self._connection)

    def _payload(self, instruction: Instruction) -> Payload:
        action = {
            "INS_Action": instruction.action,
            "INS_DataType": instruction.keyword,
            "INS_DataValue": Nil if instruction.value is None else instruction.value,
            "INS_ActionOrder": "0",
        }
        parameter = {
            "INS_QueryKeywordType": instruction.key.type.value,
            "INS_QueryKeywordValue": instruction.key.value,
            "INS_QueryKeywordOperator": "EQUAL",
            "INS_QueryKeywordRelation": "AND",
        }
        mode = "ASYNCHRONOUS" if self._asynchronous else "SYNCHRONOUS"
        return {
            "Keywords": {
                "Multi_Instance_Keyword_Group": {
                    "KeywordUpdateAction_Collection": {"KeywordUpdateAction": [action]},
                    "QueryParameter_Collection": {"QueryParameter": [parameter]},
                },
                "Single_Instance_Keyword_Group": {
                    "QueryType": {"INS_CustomQuery": instruction.custom_query}
                },
                "StandAlone": {
                    "INS_Username_Collection": strings(self._username),
                    "INS_RequestType_Collection": strings(mode),
                },
            }
        }
