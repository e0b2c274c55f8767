@BR-OB3P-007
Feature: Further cases of BR-OB3P-007
  The rule is stated in features/retention/br-ob3p-007-failure-ends-the-run.feature.

  Scenario: Imaging stops listing the refused batch
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "1"
    And OnBase refuses calls for "05000002B"
    And the retention job has run
    And 0 claims are due
    When the retention job runs
    Then the history of the batch of claim "05000002B" says "Never archived: Imaging no longer lists 1 claim."
    And the status says "Nothing is stuck."
