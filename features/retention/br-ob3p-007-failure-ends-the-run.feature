@BR-OB3P-007 @reconstructed
Feature: A failure ends the run, and later batches are left alone

  Background:
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "1"
    And OnBase refuses calls for "05000002B"

  Scenario: OnBase refuses the second batch
    When the retention job runs
    Then it ends with exit code 5
    And the error says "OnBase said no"
    And OnBase archives "05000001B"
    And only retention id 1 is marked
    And the status says "The batch was not archived, so its claims still wait."
    And the history of the batch of claim "05000002B" says "The archive failed (refused): OnBase said no. [BR-OB3P-007]"

  Scenario: The refused batch returns to the next run
    Given the retention job has run
    When the trouble is over
    And the retention job runs
    Then OnBase archives "05000001B" and "05000002B" and "05000003B"
    And the status says "Nothing is stuck."
    And the history of the batch of claim "05000002B" says "Never archived: 1 claim went into a later batch."

  Scenario: Imaging stops listing the refused batch
    Given the retention job has run
    And 0 claims are due
    When the retention job runs
    Then the history of the batch of claim "05000002B" says "Never archived: Imaging no longer lists 1 claim."
    And the status says "Nothing is stuck."
