@AUD-005 @departure
Feature: What is asked about one key shows that key alone
  It opens with how the key stands: each keyword's last value and its fate, and where it is in
  retention. Other keys are withheld, even inside an error or a reason, and only counted.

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
    And the answer says "no call for this key, and 2 calls for other keys"
    And the answer says "Imaging marked the record processed. No call was made for this key."
    And the answer does not name "7000001A, 7000002A, 40017"

  Scenario: The newest change failed
    Given these changes are queued:
      | id | claim    | to     | doc type group |
      | 1  | 7000001A | Okafor | CLAIMS         |
    And the keyword job has run
    And OnBase refuses every call
    When these changes have been queued since:
      | id | claim    | to     |
      | 2  | 7000001A | Nguyen |
    And the keyword job runs
    And the auditor asks about "7000001A"
    Then the answer says "ADJUSTER: "NGUYEN" (record 2), not sent: its call failed (refused)"
    And the answer says "Before it, OnBase accepted "OKAFOR" (record 1)"

  Scenario: One claim of a batch
    Given the batch size is "100"
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the retention job has run
    When the auditor asks about "05000002B"
    Then the answer says "Retention: archived for deletion as document 5001, and marked in Imaging"
    And the answer says "for this claim and 2 other claims"
    And the answer does not name "05000001B, 05000003B"

  Scenario Outline: Either number of a renumbered claim finds the change
    Given claim "7000001A" has 3 documents
    And its "CLAIM NUMBER" changed from "7000001A" to "8000001C"
    And the keyword job has run
    When the auditor asks about "<number>"
    Then the answer says "(record 1), accepted by OnBase, and not read back"
    And the answer does not name "<other number>"

    Examples:
      | number   | other number |
      | 7000001A | 8000001C     |
      | 8000001C | 7000001A     |

  Scenario: Part of a number finds nothing
    Given 1 change is queued
    And the keyword job has run
    When the auditor asks about "7000001"
    Then the answer says "The search for "7000001" is exact"
