@OPS-007 @departure
Feature: A run that is asked to stop finishes the call in flight

  Scenario: The keyword job
    Given 3 changes are queued
    And a stop is requested during the call for "7000002A"
    When the keyword job runs
    Then only records 1, 2 are marked
    And record 3 still waits
    And it ends with exit code 5
    And the error says "asked to stop"

  Scenario: The retention job
    Given 3 claims are due
    And the batch size is "1"
    And a stop is requested during the call for "05000001B"
    When the retention job runs
    Then only retention id 1 is marked
    And the status says "Nothing is stuck."
