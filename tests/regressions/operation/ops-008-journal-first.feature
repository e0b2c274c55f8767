@OPS-008
Feature: Further cases of OPS-008
  The rule is stated in features/operation/ops-008-journal-first.feature.

  Scenario: The disk fills up during the retention job
    Given OnBase numbers new documents from 5001
    And the claims "05000001B, 05000002B" are due
    And the batch size is "1"
    And the journal becomes unwritable during the call for "05000001B"
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B"
    And the log says "OnBase Document ID: 5001"
