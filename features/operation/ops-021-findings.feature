@OPS-021 @departure
Feature: Each document is judged by what it bears
  A call is confirmed when every one of its documents shows its value. A document is left out if
  its type lacks the keyword, or if it shows the value of a newer call that reached it. A document
  of several claims is right if the value is among its own.

  Nothing, or an earlier value, means that the call was lost. Any other difference needs a person.
  A reading that may be incomplete proves nothing, so the call is read again.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents

  Scenario Outline: A value was set
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is <first> and <second>
    When OnBase is read back
    Then the findings of record 1 are "<finding>"
    And it ends with exit code <code>

    Examples:
      | first          | second   | finding   | code |
      | "OKAFOR"       | "Okafor" | Confirmed | 0    |
      | "OKAFOR"       | "LEE"    | Lost      | 4    |
      | "OKAFOR"       | nothing  | Lost      | 4    |
      | "LEE + OKAFOR" | "OKAFOR" | Doubled   | 4    |
      | "LEE"          | "ROE"    | Changed   | 4    |

  Scenario Outline: What was not seen in full is not confirmed
    Given its "CLAIM SECURED FLAG" changed from "" to "R"
    And the keyword job has run
    And <obstacle>
    When OnBase is read back
    Then the findings of record 1 are "<finding>"
    And it ends with exit code <code>

    Examples:
      | obstacle                                    | finding     | code |
      | OnBase refuses the query for "7000001A"     | Unknown     | 5    |
      | the account sees no documents of "7000001A" | Unknown     | 5    |
      | at most 1 document is read for a call       | Unknown     | 5    |
      | OnBase lists only 1 document for a query    | Unknown     | 5    |
      | OnBase masks "CLAIM SECURED FLAG"           | Uncheckable | 0    |

  Scenario: A document's type has no adjuster, and another document belongs to two claims
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And "7000001A" has a document whose type lacks "ADJUSTER"
    And "7000001A" shares a document with "7000002A", whose "ADJUSTER" is "OKAFOR, PATEL"
    When OnBase is read back
    Then the findings of record 1 are "Confirmed"

  Scenario Outline: A newer call for a claim explains only that claim's documents
    Given claim "7000001A" is on policy "800123"
    And claim "7000002A" is on policy "800999"
    And these changes are queued:
      | id | claim   | policy   | to     |
      | 1  |         | 800123   | Okafor |
      | 2  | <claim> | <policy> | Lee    |
    And OnBase loses the next call for "800123"
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "<finding>"

    Examples:
      | claim    | policy | finding   |
      | 7000001A | 800123 | Confirmed |
      | 7000002A | 800999 | Lost      |
