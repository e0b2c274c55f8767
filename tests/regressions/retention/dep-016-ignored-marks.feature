@DEP-016
Feature: Further cases of DEP-016
  The rule is stated in features/retention/dep-016-ignored-marks.feature.

  Scenario: It fails on every later run
    Given the claim "05000001B" is due
    And Imaging accepts the marks of claims, and ignores them
    And the retention job has run
    And the retention job has run
    And the retention job has run
    When the retention job runs
    Then the error has the code "mark-ignored"
