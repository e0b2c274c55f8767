@OPS-021
Feature: Further cases of OPS-021
  The rule is stated in features/operation/ops-021-findings.feature.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents

  Scenario Outline: A call whose documents were not seen in full is not confirmed
    Given its "CLAIM SECURED FLAG" changed from "" to "R"
    And the keyword job has run
    And <obstacle>
    When OnBase is read back
    Then the finding of record 1 is "<finding>"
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
    Then the finding of record 1 is "Confirmed"

  Scenario Outline: A newer call for a claim explains only that claim's documents
    Given OnBase holds these documents:
      | document | claim    | policy | ADJUSTER |
      | 101      | 7000001A | 800123 | LEE      |
      | 102      | 7000001A | 800123 | LEE      |
      | 103      | 7000002A | 800999 | LEE      |
      | 104      | 7000002A | 800999 | LEE      |
    And these changes are queued:
      | id | claim   | policy   | from | to     |
      | 1  |         | 800123   | Lee  | Okafor |
      | 2  | <claim> | <policy> | Lee  | Lee    |
    And OnBase loses the next call for "800123"
    And the keyword job has run
    When OnBase is read back
    Then the finding of record 1 is "<finding>"

    Examples:
      | claim    | policy | finding   |
      | 7000001A | 800123 | Confirmed |
      | 7000002A | 800999 | Lost      |
