"""What stands in for the values that a scenario does not state.

Each is a plain placeholder, so a scenario that asserts a value has to state it first.
"""

import re

KEYWORD = "UNSTATED KEYWORD"
OLD_VALUE = "Unstated old value"
NEW_VALUE = "Unstated new value"
REFUSAL = "an unstated cause"
ACCOUNT = "unstated_account"
CLOSE_DATE = "1999-09-09"
FIRST_DOCUMENT_ID = 990001

ANY_OF_THEM = re.compile(r"unstated|1999-09-09|\b99\d{4}\b|\b99\d{6}Z", re.IGNORECASE)


def claim(number):
    return f"99{number:06}Z"
