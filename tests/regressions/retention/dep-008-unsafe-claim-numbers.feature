@DEP-008
Feature: Further cases of DEP-008
  The rule is stated in features/retention/dep-008-unsafe-claim-numbers.feature.

  Scenario: A bad claim that fails on every run is one problem in the status
    Given the claim "05*" is due
    And the retention job has run
    When the retention job runs
    Then the status says "Critical (1): The batch has a claim that must not be sent"
