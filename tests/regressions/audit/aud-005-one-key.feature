@AUD-005
Feature: Further cases of AUD-005
  The rule is stated in features/audit/aud-005-one-key.feature.

  Background:
    Given document counting is on

  Scenario: A claim for which nothing was sent, in a person's record
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 2         |
      | 7000002A | 5         |
      | 7000004A | 0         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    And the keyword job has run
    When the auditor asks about "7000004A"
    Then the answer opens with:
      | CLAIMANT LAST NAME: "JONES" (record 1), not sent: it has no documents. |
      | Retention: in no batch, and under no legal hold.                       |
    And the answer says "To send: 0 calls for this key, and 2 for others."
    And the answer says "Imaging marked it processed. OnBase accepted no call for this key."
    And the answer does not name "7000001A, 7000002A, 40017"

  Scenario Outline: Either number of a renumbered claim finds the change
    Given claim "7000001A" has 3 documents
    And its "CLAIM NUMBER" changed from "7000001A" to "8000001C"
    And the keyword job has run
    When the auditor asks about "<number>"
    Then the answer says "(record 1), accepted by OnBase, and not read back"
    And the answer says "Renumberings connect it with <other number>."

    Examples:
      | number   | other number |
      | 7000001A | 8000001C     |
      | 8000001C | 7000001A     |

  Scenario: A renumbered claim went for deletion under its new number
    Given claim "7000001A" has 3 documents
    And its "CLAIM NUMBER" changed from "7000001A" to "8000001C"
    And the keyword job has run
    And the claim "8000001C" is due
    And the retention job has run
    When the auditor asks about "7000001A"
    Then the answer says "Retention: as 8000001C, sent for deletion"

  Scenario: Part of a number finds nothing
    Given 1 change is queued
    And the keyword job has run
    When the auditor asks about "7000001"
    Then the answer says "The search for "7000001" is exact"
