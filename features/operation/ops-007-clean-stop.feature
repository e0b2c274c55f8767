@OPS-007 @addition
Feature: A run that is asked to stop first finishes the call that is under way
  On Ctrl-C or a scheduler's request to stop, the run marks what OnBase has accepted, and leaves the
  rest to the next run. Nothing is left in doubt.

  Scenario: The keyword job is stopped during its second call
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And a stop is requested during the call for "7000002A"
    When the keyword job runs
    Then only records 1, 2 are marked
    And record 3 still waits
    And it ends with exit code 5
    And the error says "asked to stop"

  Scenario: The retention job is stopped during its first batch
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "1"
    And a stop is requested during the call for "05000001B"
    When the retention job runs
    Then only retention id 1 is marked
    And the status says "Nothing is stuck."
