@BR-OB3P-007 @reconstructed
Feature: A failure ends the run, and later batches are left alone
  The run ends with exit code 5, unless it keeps going (DEP-014). A batch that OnBase refused was
  not archived. The status shows it until the next run without a date tries its claims again
  (DEP-013).

  Background:
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "1"
    And OnBase refuses calls for "05000002B", saying "Access denied"

  Scenario: OnBase refuses the second batch
    When the retention job runs
    Then it ends with exit code 5
    And the error says "Access denied"
    And OnBase archives "05000001B"
    And only retention id 1 is marked
    And the status says "The batch was not archived, so its claims still wait."
    And the history of the batch of claim "05000002B" says "The archive failed (refused): Access denied. [BR-OB3P-007]"

  Scenario: The next run sends the refused batch and the rest
    Given the retention job has run
    When the trouble is over
    And the retention job runs
    Then OnBase archives "05000001B" and "05000002B" and "05000003B"
    And the status says "Nothing is stuck."
    And the history of the batch of claim "05000002B" says "Never archived: 1 claim went into a later batch."
