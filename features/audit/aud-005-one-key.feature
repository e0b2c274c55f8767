@AUD-005 @addition
Feature: The history of one key shows that key alone
  It opens with how the key stands: its open problems, each keyword's last value and what became of
  it, and where a claim is in retention. It can be handed on, since it shows no other key's values,
  no values that read-back saw, and no free text from OnBase, Imaging or an operator.

  - The keywords are those sent under that number. They are divided at each renumbering, since a
    number that was used again belongs to another claim.
  - Retention and legal holds cover every spelling of a claim's number, and every number that
    renumberings connect with it.
  - A change of a person or a policy is its own, even where OnBase is called claim by claim. Any
    other record that names the key, and updates only other keys, is only counted.
  - A due claim is found only once it is in a batch or under a legal hold.

  Background:
    Given document counting is on

  Scenario: The newest change failed
    Given these changes are queued:
      | id | claim    | keyword  | to     | doc type group |
      | 1  | 7000001A | ADJUSTER | Okafor | CLAIMS         |
    And the keyword job has run
    And OnBase refuses every call
    When these changes have been queued since:
      | id | claim    | keyword  | to     |
      | 2  | 7000001A | ADJUSTER | Nguyen |
    And the keyword job runs
    And the auditor asks about "7000001A"
    Then the answer says "ADJUSTER: "NGUYEN" (record 2), not sent: OnBase refused the call"
    And the answer says "Before it, OnBase accepted "OKAFOR" (record 1)"

  Scenario: The auditor asks about one claim of a batch
    Given OnBase numbers new documents from 5001
    And the batch size is "100"
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the retention job has run
    When the auditor asks about "05000002B"
    Then the answer says "Retention: sent for deletion as document 5001, and marked in Imaging"
    And the answer says "for this claim and 2 other claims"
    And the answer does not name "05000001B, 05000003B"
