@DEP-003 @departure
Feature: A batch that is archived is never archived again
  The legacy job sent it again if its mark had failed: a second request to delete.

  Scenario: The mark fails, and the next run is for another date
    Given the claims "05000001B, 05000002B" are due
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
