@DEP-006 @departure
Feature: One run of each job at a time
  Two legacy runs could overlap, and lose the order of updates.

  Scenario: A second keyword run
    Given 1 change is queued
    And another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3
    And Imaging is not called

  Scenario: A second retention run
    Given another retention run is in progress
    When the retention job runs
    Then it ends with exit code 3
    And Imaging is not called

  Scenario: The two jobs do not wait for each other
    Given 1 claim is due
    And another keyword run is in progress
    When the retention job runs
    Then it ends with exit code 0

  Scenario: A run that loses its lock stops
    Given 3 changes are queued
    And the lock is lost during the call for "7000001A"
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And the error says "lost its lock"
    And OnBase is called for "7000001A"
