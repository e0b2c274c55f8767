@OPS-021 @departure
Feature: What the documents show decides the finding
  Only a confirmed call counts as applied. A finding names the key, what was expected, what was
  seen, and the documents. Lost, doubled and changed end the run with exit code 4.

  Background:
    Given the site reads OnBase back
    And claim "7000001A" has 2 documents

  Scenario Outline: A value was set
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is <first> and <second>
    When OnBase is read back
    Then the findings of record 1 are "<finding>"
    And it ends with exit code <code>

    Examples:
      | first          | second        | finding   | code |
      | "OKAFOR"       | "Okafor"      | Confirmed | 0    |
      | "LEE"          | "LEE"         | Lost      | 4    |
      | "OKAFOR"       | nothing       | Lost      | 4    |
      | "LEE + OKAFOR" | "LEE"         | Lost      | 4    |
      | "LEE + OKAFOR" | "OKAFOR"      | Doubled   | 4    |
      | "OKAFOR + ROE" | "OKAFOR"      | Doubled   | 4    |
      | "OKAFOR"       | "ROE"         | Changed   | 4    |
      | "LEE"          | "ROE"         | Changed   | 4    |
      | "LEE"          | "OKAFOR + ROE" | Changed  | 4    |

  Scenario Outline: A keyword was deleted
    Given its "ADJUSTER" changed from "Lee" to ""
    And the keyword job has run
    And the "ADJUSTER" of those documents is <first> and <second>
    When OnBase is read back
    Then the findings of record 1 are "<finding>"

    Examples:
      | first   | second  | finding   |
      | nothing | nothing | Confirmed |
      | nothing | "LEE"   | Lost      |
      | nothing | "ROE"   | Changed   |

  Scenario Outline: What cannot be seen in full is never confirmed
    Given its "ADJUSTER" changed from "Lee" to <new>
    And the keyword job has run
    And <hindrance>
    When OnBase is read back
    Then the findings of record 1 are "Unknown"
    And the log says "<reason>"
    And it ends with exit code 0

    Examples:
      | new      | hindrance                                   | reason                      |
      | "Okafor" | the account sees no documents of "7000001A" | sees no document            |
      | ""       | the account sees no documents of "7000001A" | sees no document            |
      | "Okafor" | OnBase masks "ADJUSTER"                     | OnBase masks that keyword   |
      | ""       | OnBase masks "ADJUSTER"                     | OnBase masks that keyword   |
      | "Okafor" | at most 1 document is read for a call       | more documents than         |

  Scenario: The value of an earlier record is an earlier value
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And these changes are queued:
      | id | claim    | from   | to    |
      | 2  | 7000001A | Okafor | Patel |
    And the keyword job has run
    And the "ADJUSTER" of those documents is "LEE" and "LEE"
    When OnBase is read back
    Then the log has the line "Warning: Record 2 (lost): OnBase lost the call: ADJUSTER of claim number 7000001A should be "PATEL". The query shows "LEE" on documents 1, 2."

  Scenario: A newer call by the policy may have reached the claim's documents
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And these changes are queued:
      | id | policy | to    |
      | 2  | 800123 | Patel |
    And the keyword job has run
    And the "ADJUSTER" of those documents is "PATEL" and "PATEL"
    When OnBase is read back
    Then the findings of record 1 are "Unknown"
    And the log says "the newer record 2 may bear on the same documents"

  Scenario: A newer record that is stuck leaves it unknown
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And these changes are queued:
      | id | doc type group | claim    | from   | to  |
      | 2  | LEGAL          | 7000001A | Okafor | Lee |
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "Unknown"

  Scenario: A newer record that wants the same value hides no loss
    Given document counting is off
    And its "CLAIM SECURED FLAG" changed from "" to "R"
    And OnBase loses the next call for "7000001A"
    And these changes are queued:
      | id | claim    | keyword            | from | to |
      | 2  | 7000001A | CLAIM SECURED FLAG | R    | T  |
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "Lost"

  Scenario: A newer call that leaves while OnBase is being read is not someone else's change
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And these changes are queued:
      | id | claim    | from   | to    |
      | 2  | 7000001A | Okafor | Patel |
    And the keyword job runs just as "7000001A" is read
    When OnBase is read back
    Then it ends with exit code 0
    When OnBase is read back
    Then the findings of record 2 are "Confirmed"

  Scenario: A doubled call is a note in a healthy status, and is not called stuck
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "LEE + OKAFOR" and "LEE + OKAFOR"
    When OnBase is read back
    And OnBase is read back
    Then the status says "Healthy."
    And the status says "Note (1): the newest of 1 call found doubled"

  Scenario Outline: An earlier value came by way of the claim's policy
    Given in OnBase, "7000011A" has documents whose "ADJUSTER" is "PATEL, PATEL"
    And these changes are queued:
      | id | claim    | policy | to     |
      | 11 | <claim>  | 800123 | Patel  |
      | 12 | 7000011A | 800123 | Okafor |
    And OnBase loses the next call for "7000011A"
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 12 are "<finding>"

    Examples:
      | claim    | finding |
      |          | Lost    |
      | 7000012A | Changed |
