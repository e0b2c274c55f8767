@OPS-024 @departure
Feature: A problem of read-back ends on evidence, or on an operator's word
  It does not end because time has passed, or because it was reported once. An operator can waive
  any call that read-back has left open. The journal says who waived it, and why.

  Background:
    Given the site reads OnBase back
    And claim "7000001A" has 2 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "OKAFOR" and "ROE"
    And OnBase is read back

  Scenario: It does not lapse with age, or when its documents go out of sight
    Given the account sees no documents of "7000001A"
    When OnBase is read back 30 days later
    Then it ends with exit code 4
    And the findings of record 1 are "Changed"

  Scenario: The value is set by hand
    When someone sets "ADJUSTER" to "OKAFOR" on the documents of "7000001A"
    And OnBase is read back
    Then the findings of record 1 are "Changed, Confirmed"
    And a monitor is told that the jobs are healthy

  Scenario: An operator waives it
    When an operator waives record 1, because "Roe handles that letter"
    And OnBase is read back
    Then the history of record 1 says "night_operator waived the call"
    And a monitor is told that the jobs are healthy
