@DEP-009 @departure
Feature: A batch that may have been archived is in doubt until an operator has looked
  The legacy job sent it again. After a timeout, a lost reply or a crash, only OnBase knows.

  Background:
    Given the claims "05000001B, 05000002B" are due
    And the batch size is "1"

  Scenario: Later runs leave it out, and do the rest
    Given OnBase's reply for "05000001B" is lost
    And the retention job has run
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 5
    And the error says "onbase-sync resolve"
    And OnBase archives "05000001B" and "05000002B"
    And only retention id 2 is marked

  Scenario: The operator finds the document
    Given OnBase's reply for "05000001B" is lost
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

  Scenario: The operator gives another batch's document by mistake
    Given OnBase's reply for "05000002B" is lost
    And the retention job has run
    When an operator resolves the batch as document 5001, because "It was in the log"
    Then it ends with exit code 5
    And the error says "document 5001 is that of batch"
    And the status says "in doubt"
