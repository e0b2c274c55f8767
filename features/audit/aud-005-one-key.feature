@AUD-005 @departure
Feature: What is asked about one key shows that key alone
  It opens with how the key stands: its open problems, each keyword's last value and what became of
  it, and where it is in retention. It shows no other key's values, and no free text from OnBase,
  Imaging or an operator, so it can be handed on. Other keys are only counted.

  Retention and legal holds cover every spelling of a claim's number, and every number that
  renumberings connect with it. The keywords are those sent under the number itself.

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
    Then the answer says "ADJUSTER: "NGUYEN" (record 2), not sent: OnBase refused the call"
    And the answer says "Before it, OnBase accepted "OKAFOR" (record 1)"

  Scenario: One claim of a batch
    Given the batch size is "100"
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the retention job has run
    When the auditor asks about "05000002B"
    Then the answer says "Retention: sent for deletion as document 5001, and marked in Imaging"
    And the answer says "for this claim and 2 other claims"
    And the answer does not name "05000001B, 05000003B"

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
    And the claims "8000001C" are due
    And the retention job has run
    When the auditor asks about "7000001A"
    Then the answer says "Retention: as 8000001C, sent for deletion"

  Scenario: Part of a number finds nothing
    Given 1 change is queued
    And the keyword job has run
    When the auditor asks about "7000001"
    Then the answer says "The search for "7000001" is exact"
