@OPS-024 @addition
Feature: A problem that read-back finds lasts until it is put right or waived
  It does not end because time has passed, because it was reported once, or because its documents
  have gone out of sight. The command waive gives up every call of a record that read-back has left
  open. Those calls are no longer read or repaired, and the journal says who waived them and why.

  Background:
    Given the site reads OnBase back
    And claim "7000001A" has 2 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "OKAFOR" and "ROE"
    And OnBase is read back

  Scenario: Someone sets the value by hand
    When someone sets "ADJUSTER" to "OKAFOR" on the documents of "7000001A"
    And OnBase is read back
    Then the findings of record 1 are "Changed, Confirmed"
    And a monitor is told that the jobs are healthy

  Scenario: An operator waives the call
    Given the account in use is "night_operator"
    When an operator waives record 1, because "Roe handles that letter"
    And OnBase is read back
    Then the history of record 1 says "night_operator waived the call"
    And a monitor is told that the jobs are healthy
