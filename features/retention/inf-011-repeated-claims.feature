@INF-011 @inferred
Feature: A claim number that is listed twice is sent once, and both of its ids are marked
  The claim goes in the batch of its first row. Letter case does not make it another claim.

  Background:
    Given the batch size is "2"

  Scenario: Both rows fall in one batch
    Given the claims "05000001B, 05000001b, 05000002B" are due
    When the retention job runs
    Then OnBase archives "05000001B" and "05000002B"
    And only retention ids 1, 2, 3 are marked

  Scenario: The second row would have fallen in a later batch
    Given the claims "05000001B, 05000002B, 05000003B, 05000001B" are due
    When the retention job runs
    Then OnBase archives "05000001B, 05000002B" and "05000003B"
    And only retention ids 1, 2, 4, 3 are marked
