@DEP-020 @departure
Feature: A taken lock ends with exit code 3, and a difference with 4
  The legacy jobs ended every failure with exit code 5, so a scheduler could not tell one from
  another. A run that finds its lock taken (DEP-006) has not begun, and the journal holds nothing of
  it. A replay, a verification, a read-back or a reconciliation may find a difference. Of these,
  only a read-back is journaled.

  Scenario: The lock is taken
    Given another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3

  Scenario: A verification finds a difference
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
    And the keyword job has run
    And someone changes "OKAFOR" to "NGUYEN" in the journal's record of a call
    When the auditor verifies the journal
    Then it ends with exit code 4
