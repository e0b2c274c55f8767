@DEP-020 @departure
Feature: A taken lock ends with exit code 3, and a difference with 4
  The legacy jobs knew only 0 and 5. A run that finds the lock taken (DEP-006) has not begun, so the
  journal holds nothing of it. A replay, a verification or a read-back may find a difference, and
  of these only a read-back is journaled.

  Scenario: The lock is taken
    Given another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3

  Scenario: A verification finds a difference
    Given 1 change is queued
    And the keyword job has run
    And someone changes "OKAFOR" to "NGUYEN" in the journal's record of a call
    When the auditor verifies the journal
    Then it ends with exit code 4
