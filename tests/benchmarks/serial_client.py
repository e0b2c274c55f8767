"""What the legacy keyword job does, on the same libraries: call, sleep, mark, and no journal.

Usage: serial_client.py SETTINGS_FILE SLEEP_MS true|false
"""

import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import zeep

settings = tomllib.loads(Path(sys.argv[1]).read_text())
sleep_s, asynchronous = int(sys.argv[2]) / 1000, sys.argv[3] == "true"
url = settings["keywords"]["url"]
http = httpx.Client(trust_env=False)
imaging = httpx.Client(
    base_url=settings["imaging"]["url"] + "ImageKeywordSyncs/",
    headers={"Accept": "application/json"},
    trust_env=False,
)


class HttpxTransport(zeep.Transport):
    def load(self, location):
        return http.get(location).content

    def post(self, address, message, headers):
        return http.post(address, content=message, headers=headers)


def form(record, update):
    action = {
        "INS_Action": "ADD",
        "INS_DataType": record["OnBaseKeyword"],
        "INS_DataValue": record["NewValue"].upper(),
        "INS_ActionOrder": "0",
    }
    names = ("Type", "Value", "Operator", "Relation")
    values = ("CLAIM NUMBER", update["ClaimNumber"], "EQUAL", "AND")
    query = {f"INS_QueryKeyword{name}": value for name, value in zip(names, values, strict=True)}
    mode = "ASYNCHRONOUS" if asynchronous else "SYNCHRONOUS"
    return {
        "Keywords": {
            "StandAlone": {
                "INS_RequestType_Collection": {"string": [mode]},
                "INS_Username_Collection": {"string": ["svc_sync"]},
            },
            "Single_Instance_Keyword_Group": {"QueryType": {"INS_CustomQuery": "Claims Query"}},
            "Multi_Instance_Keyword_Group": {
                "QueryParameter_Collection": {"QueryParameter": [query]},
                "KeywordUpdateAction_Collection": {"KeywordUpdateAction": [action]},
            },
        }
    }


client = zeep.Client(url.removesuffix("/SOAP11") + "?singleWsdl", transport=HttpxTransport())
onbase = client.create_service(next(iter(client.wsdl.bindings)), url)
imaging.post("ProcessInvalidPersonKeywordSyncs")
records = imaging.get("Unprocessed?getDocumentCount=true").json()
with ThreadPoolExecutor(8) as unawaited:
    for record in sorted(records, key=lambda record: record["Id"]):
        for update in record["KeywordUpdates"]:
            if asynchronous:
                unawaited.submit(onbase.KeywordUpdate, form(record, update))
            else:
                onbase.KeywordUpdate(form(record, update))
            if sleep_s:
                time.sleep(sleep_s)
        imaging.post(f"MarkProcessed?id={record['Id']}").raise_for_status()
