@DEP-003
Feature: Further cases of DEP-003
  The rule is stated in features/retention/dep-003-only-the-mark-is-repeated.feature.

  Scenario: Imaging keeps rejecting the mark, and still lists the claim
    Given the claim "05000001B" is due
    And Imaging refuses to mark claims
    And the retention job has run
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B"
    And the status says "The batch is archived, and Imaging did not take its mark."

  Scenario: Imaging keeps rejecting the mark, and has dropped the claim
    Given the claim "05000001B" is due
    And Imaging refuses to mark claims
    And the retention job has run
    And 0 claims are due
    When the retention job runs
    Then it ends with exit code 0
    And the history of claim "05000001B" says "Archived but left unmarked"
    And the status says "Nothing is stuck."

  Scenario: A dropped claim is listed again after all
    Given the claim "05000001B" is due
    And Imaging refuses to mark claims
    And the retention job has run
    And 0 claims are due
    And the retention job has run
    And the claim "05000001B" is due
    When the trouble is over
    And the retention job runs
    Then OnBase archives "05000001B"
    And only retention id 1 is marked

  Scenario: The mark took effect, but the job crashed before it could say so
    Given the claim "05000001B" is due
    And the job crashes just after it marks claims
    And the retention job has run
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 0
    And only retention id 1 is marked
    And the history of claim "05000001B" says "a mark whose answer was not recorded may have taken effect"
