"""This module calls OnBase's ArchiveDocument operation (BR-OB3P-004).

The call stores a small placeholder document whose keywords list a batch's claim numbers. OnBase's
workflow then deletes the documents of those claims.
"""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from adapters.http.connection import Connection
from adapters.onbase.operation import Payload, SoapOperation, probe_service, strings
from application.errors import SettingsError
from application.ports.remotes import ArchiveCall
from application.retries import Retries

_SUFFIX = "_Collection"


class OnBaseArchive:
    """This is the `ArchiveService` port. Creating it checks that the WSDL fits our request."""

    def __init__(
        self,
        connection: Connection,
        wsdl: Path | str,
        retries: Retries,
        *,
        claim_keyword: str,
        fixed_keywords: Mapping[str, str],
    ) -> None:
        self._connection = connection
        self._operation = SoapOperation("ArchiveDocument", wsdl, connection, retries)
        self._has_extension = "FileExtension" in self._operation.fields("FileInfo")
        self._claim_field = self._field_of(claim_keyword)
        self._fixed = {self._field_of(name): value for name, value in fixed_keywords.items()}
        if len({self._claim_field, *self._fixed}) <= len(fixed_keywords):
            raise SettingsError(
                "retention.keywords names one keyword twice, or names the claim keyword."
            )
        self._operation.require_fit(self._payload("example", ["1"]))

    def prepare(self, batch: str, claim_numbers: Sequence[str]) -> ArchiveCall:
        request = self._operation.build(self._payload(batch, claim_numbers))
        # Use a new socket. If the server had just closed an old one, the batch would be in doubt.
        return lambda: self._operation.document_id(self._operation.post(request, max_idle_s=0))

    def probe(self) -> None:
        probe_service(self._connection)

    def _field_of(self, keyword: str) -> str:
        """Returns the WSDL's field for a keyword, such as `ClaimNumber_Collection`.

        Letter case is ignored, since a keyword that is named in an environment variable has lost
        it.
        """
        fields = self._operation.fields("Keywords", "StandAlone")
        known = [name.removesuffix(_SUFFIX) for name in fields if name.endswith(_SUFFIX)]
        alike = [name for name in known if name.lower() == keyword.lower()]
        if keyword not in alike and len(alike) != 1:
            raise SettingsError(
                f"{self._operation.wsdl_label} has no keyword {keyword}. Check "
                f"retention.claim_keyword and retention.keywords. It has: {', '.join(known)}."
            )
        return (keyword if keyword in alike else alike[0]) + _SUFFIX

    def _payload(self, batch: str, claim_numbers: Sequence[str]) -> Payload:
        # The batch's name is what an operator looks for when the reply is lost.
        text = f"Third-party retention request, batch {batch}."
        file_info = {
            "MIMEType": "text/plain",
            "Base64FileStream": base64.b64encode(text.encode()).decode(),  # typed xs:string
        }
        if self._has_extension:
            file_info["FileExtension"] = "txt"
        keywords = {field: strings(value) for field, value in self._fixed.items()}
        keywords[self._claim_field] = strings(*claim_numbers)
        return {"FileInfo": file_info, "Keywords": {"StandAlone": keywords}}
