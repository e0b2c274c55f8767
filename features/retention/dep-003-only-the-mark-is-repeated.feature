@DEP-003 @departure
Feature: A batch that is archived is never archived again
  The legacy job sent a batch again if its mark had failed, which was a second request to delete.
  Here the next run repeats only the mark, whatever date it is run for.

  A claim that Imaging lists again under the same retention id is only marked. The same claim number
  under a new id, in a later listing, is a new request, and is sent.

  Scenario: The mark fails, and the next run is for another date
    Given OnBase numbers new documents from 5001
    And the batch size is "100"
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
    Given the claim "05000001B" is due
    And the retention job has run
    When Imaging forgets its marks
    And the retention job runs
    Then OnBase archives "05000001B"
    And only retention id 1 is marked

  Scenario: The same claim under a new id is a new request
    Given the claim "05000001B" is due
    And the retention job has run
    And 1 more claim is due, numbered "05000001B"
    When the retention job runs
    Then OnBase archives "05000001B" and "05000001B"
    And only retention ids 1, 2 are marked
    And the journal replays
