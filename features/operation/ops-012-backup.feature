@OPS-012 @departure
Feature: A backup is one verified file, which can be made while the jobs run

  Scenario: A backup in the middle of a run holds all that was stored by then
    Given 3 changes are queued
    And a backup is taken during the call for "7000002A"
    When the keyword job runs
    Then it ends with exit code 0
    And an auditor who has only the backup can verify it, and finds "7000002A" in it

  Scenario: A journal that fails verification is not passed off as a backup
    Given 3 changes are queued
    And the keyword job has run
    And a stored value was altered
    When the operator asks for a backup
    Then it ends with exit code 4
    And no file is left behind

  Scenario: An earlier backup is never overwritten
    Given the keyword job has run
    And a backup is taken
    When the operator asks for a backup
    Then it ends with exit code 5
    And the error says "already exists"
