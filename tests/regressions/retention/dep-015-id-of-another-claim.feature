@DEP-015
Feature: Further cases of DEP-015
  The rule is stated in features/retention/dep-015-id-of-another-claim.feature.

  Background:
    Given the batch size is "100"
    And today is 2025-03-03
    And the claims "05000001B, 05000002B" are due
    And Imaging refuses to mark claims
    And the retention job has run

  Scenario: The ids name claims that are not due yet
    Given 0 claims are due
    And the claims "05000008B, 05000009B" fall due on 2025-04-01
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 0
    And nothing was sent or marked
    And the status says "Nothing is stuck."

  Scenario: The id names a claim under a legal hold
    Given the claims "05000009B, 05000002B" are due
    And a legal hold on "05000009B", because "Audit"
    When the trouble is over
    And the retention job runs
    Then only retention id 2 is marked
