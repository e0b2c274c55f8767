"""OP-003 to OP-005 transcribed from the specification, on Imaging's JSON. Uses no product code."""

QUERY_KEYS = {
    "ClaimNumber": "CLAIM NUMBER",
    "PolicyNumber": "POLICY NUMBER",
    "AgencyNumber": "AGENCY NUMBER",
    "GroupAcronym": "GROUP ACRONYM",
}


def to_upper(text):
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in text)


def keyword_value(keyword, value):
    code = (value or "").strip().upper()
    match keyword.strip().upper():
        case "CLAIM EXPOSURE FLAG":
            return "N" if code == "0" else "Y"
        case "CLAIM SECURED FLAG":
            return "Y" if code == "R" or code == "T" else "N"
        case "POLICY SECURED FLAG":
            return "Y" if code else "N"
    return value if code else ""


def perform_update(record, get_document_count):
    prior = keyword_value(record["OnBaseKeyword"], record["PriorValue"])
    new = keyword_value(record["OnBaseKeyword"], record["NewValue"])
    if get_document_count and sum(u["DocumentCount"] for u in record["KeywordUpdates"]) > 0:
        return True
    if to_upper(prior) == to_upper(new):
        return False
    return not get_document_count


def calls_for(record, get_document_count):
    """Each as (key type, key, action, keyword, value)."""
    if not perform_update(record, get_document_count):
        return []
    new = keyword_value(record["OnBaseKeyword"], record["NewValue"])
    action, value = ("ADD", to_upper(new)) if new else ("DELETE", None)
    calls = []
    for update in record["KeywordUpdates"]:
        if not (get_document_count and update["DocumentCount"] == 0):
            field = next(name for name in QUERY_KEYS if (update.get(name) or "").strip())
            calls.append((QUERY_KEYS[field], update[field], action, record["OnBaseKeyword"], value))
    return calls
