@OPS-024 @departure
Feature: A lost call stays in view until it is settled
  It is settled when the documents show its value, when a newer call replaces it, or when an
  operator waives it. The journal says who waived it, and why.

  Background:
    Given the site reads OnBase back
    And claim "7000001A" has 2 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And OnBase is read back

  Scenario: It does not lapse with age
    When OnBase is read back 30 days later
    Then it ends with exit code 4
    And a monitor is told that the jobs are not healthy
    And the status says "onbase-sync confirm --repair"

  Scenario: It does not lapse when its documents go out of sight, and is not repaired unseen
    Given the account sees no documents of "7000001A"
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the log says "Record 1 still counts as lost"
    And the findings of record 1 are "Lost"
    And OnBase is called 1 time

  Scenario: The value is set by hand, or the workflow was only late
    Given the "ADJUSTER" of those documents is "OKAFOR" and "OKAFOR"
    When OnBase is read back
    Then the findings of record 1 are "Lost, Confirmed"
    And a monitor is told that the jobs are healthy

  Scenario: A newer call replaces it
    When these changes have been queued since:
      | id | claim    | from   | to    |
      | 2  | 7000001A | Okafor | Patel |
    And the keyword job runs
    And OnBase is read back
    Then the findings of record 1 are "Lost, Replaced"
    And a monitor is told that the jobs are healthy

  Scenario: An operator waives it
    When an operator waives record 1, because "The claim is closed"
    Then the status says "Nothing is stuck."
    And the history of record 1 says "night_operator waived the lost call"
    When OnBase is read back and repaired
    Then it ends with exit code 0
    And OnBase is called 1 time
    And a monitor is told that the jobs are healthy

  Scenario: Only a lost call can be waived
    When an operator waives record 2, because "A slip of the finger"
    Then it ends with exit code 5
    And the error says "record 2 has no lost call"
