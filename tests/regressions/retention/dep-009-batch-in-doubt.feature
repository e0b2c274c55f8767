@DEP-009
Feature: Further cases of DEP-009
  The rule is stated in features/retention/dep-009-batch-in-doubt.feature.

  Scenario: The operator gives another batch's document by mistake
    Given the claims "05000001B, 05000002B" are due
    And the batch size is "1"
    And OnBase numbers new documents from 5001
    And OnBase's reply for "05000002B" is lost
    And the retention job has run
    When an operator resolves the batch as document 5001, because "It was in the log"
    Then it ends with exit code 5
    And the error says "document 5001 is that of batch"
    And the status says "in doubt"
