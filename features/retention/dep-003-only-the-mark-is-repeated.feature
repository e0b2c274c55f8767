@DEP-003 @departure
Feature: A batch that is archived is never archived again
  The legacy job sent it again if its mark had failed: a second request to delete.

  Scenario: The mark fails, and the next run is for another date
    Given the batch size is "100"
    And the claims "05000001B, 05000002B" are due
    And Imaging refuses to mark claims
    And the retention job has run
    When the trouble is over
    And the program is started with "retention --date 2020-01-01"
    Then it ends with exit code 0
    And OnBase archives "05000001B, 05000002B"
    And only retention ids 1, 2 are marked
    And the log says "is already archived as document 5001"

  Scenario: Imaging lists a claim again although it was marked
    Given the claims "05000001B" are due
    And the retention job has run
    When Imaging forgets its marks
    And the retention job runs
    Then OnBase archives "05000001B"
    And only retention id 1 is marked

  Scenario: Imaging keeps rejecting the mark, and still lists the claim
    Given the claims "05000001B" are due
    And Imaging refuses to mark claims
    And the retention job has run
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B"
    And the status says "The batch is archived, and Imaging did not take its mark."

  Scenario: Imaging keeps rejecting the mark, and has dropped the claim
    Given the claims "05000001B" are due
    And Imaging refuses to mark claims
    And the retention job has run
    And 0 claims are due
    When the retention job runs
    Then it ends with exit code 0
    And the history of claim "05000001B" says "Archived but left unmarked"
    And the status says "Nothing is stuck."

  Scenario: A dropped claim is listed again after all
    Given the claims "05000001B" are due
    And Imaging refuses to mark claims
    And the retention job has run
    And 0 claims are due
    And the retention job has run
    And the claims "05000001B" are due
    When the trouble is over
    And the retention job runs
    Then OnBase archives "05000001B"
    And only retention id 1 is marked

  Scenario: The same claim under a new id is a new request
    Given the claims "05000001B" are due
    And the retention job has run
    And 1 more claim is due, numbered "05000001B"
    When the retention job runs
    Then OnBase archives "05000001B" and "05000001B"
    And only retention ids 1, 2 are marked
    And the journal replays

  Scenario: The mark took effect, but the job crashed before it could say so
    Given the claims "05000001B" are due
    And the job crashes just after it marks claims
    And the retention job has run
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 0
    And only retention id 1 is marked
    And the history of claim "05000001B" says "a mark whose answer was not recorded may have taken effect"
