@DEP-009 @departure
Feature: A batch that may have been archived is in doubt until an operator has looked
  After a timeout, a lost reply or a crash, only OnBase knows whether it stored the document
  (DEP-017). The legacy job sent the batch again. Here later runs leave its claims out, process the
  rest, and fail with the error code "batch-in-doubt".

  An operator gives OnBase time to finish, and searches it for a retention document that has one of
  those claim numbers and whose text names the batch. The command resolve records the result. If the
  document is there, the next run marks the batch. If not, the next run without a date sends its
  claims in a new batch.

  Background:
    Given the claims "05000001B, 05000002B" are due
    And the batch size is "1"

  Scenario: Later runs leave the batch out, and do the rest
    Given OnBase's reply for "05000001B" is lost
    And the retention job has run
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 5
    And the error says "onbase-sync resolve"
    And OnBase archives "05000001B" and "05000002B"
    And only retention id 2 is marked

  Scenario: The operator finds the document
    Given the account in use is "night_operator"
    And OnBase numbers new documents from 5001
    And OnBase's reply for "05000001B" is lost
    And the retention job has run
    When the trouble is over
    And an operator resolves the batch as document 5001, because "Found it"
    And the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000002B"
    And only retention ids 1, 2 are marked
    And the history of the batch of claim "05000001B" says "night_operator resolved it as archived, document 5001: "Found it""

  Scenario: The operator finds no document
    Given the job crashes just before it calls OnBase for "05000001B"
    And the retention job has run
    When the trouble is over
    And an operator resolves the batch as not archived, because "Nothing there"
    And the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000002B"
