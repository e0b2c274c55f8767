@DEP-014
Feature: Further cases of DEP-014
  The rule is stated in features/retention/dep-014-keep-going.feature.

  Background:
    Given the batch size is "2"

  Scenario: Without it, the error names the way past
    Given the claims ", 05000002B, 05000003B" are due
    When the retention job runs
    Then nothing was sent or marked
    And the error says "add --keep-going"

  Scenario: The claim is corrected
    Given the claims "05*, 05000002B" are due
    And the retention job has run and kept going
    And the claims "05000001B, 05000002B" are due
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000002B" and "05000001B"
    And the status says "Nothing is stuck."

  Scenario: Imaging refuses one batch's mark
    Given 3 claims are due
    And Imaging refuses to mark retention id 1
    And the retention job has run
    When the retention job runs and keeps going
    Then it ends with exit code 5
    And only retention id 3 is marked

  Scenario: A batch in doubt ends the run all the same
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And OnBase's reply for "05000001B" is lost
    When the retention job runs and keeps going
    Then OnBase archives "05000001B, 05000002B"
