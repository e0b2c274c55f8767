@DEP-016 @departure
Feature: A batch that Imaging still lists after two marks fails, whatever Imaging answered
  Imaging may accept a mark that has no effect. The legacy job never noticed, and archived the batch
  again every night. Here the third run fails with the error code "mark-ignored". Each run marks the
  batch again and checks, until Imaging has been put right.

  Background:
    Given the claim "05000001B" is due
    And Imaging accepts the marks of claims, and ignores them
    And the retention job has run
    And the retention job has run

  Scenario: The third run fails, and does not archive the claim again
    When the retention job runs
    Then it ends with exit code 5
    And the error has the code "mark-ignored"
    And OnBase archives "05000001B"
    And the status says "Imaging accepts its marks, but goes on listing its claims"
    And a monitor is told that the jobs are not healthy

  Scenario: The problem ends once a mark takes effect
    Given the retention job has run
    And Imaging heeds the marks of claims again
    When the retention job runs
    Then it ends with exit code 0
    And the status says "Nothing is stuck."
