@INF-013 @inferred
Feature: A record that cannot be read fails at its own turn
  A new value that is missing is not an empty one: a renamed field would delete keywords everywhere.

  Scenario: The second of three records has no new value at all
    Given Imaging lists three records, and leaves the new value out of the second
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 2: NewValue is missing"
    And OnBase is called 1 time
    And the history of record 1 is "Decided, Attempted, Sent, Processed"
    And the history of record 2 says "[INF-013]"
    And record 3 has no history
