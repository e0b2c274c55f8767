@DEP-016 @departure
Feature: A batch that Imaging still lists after two marks fails, whatever Imaging answered
  The legacy job archived it again every night.

  Background:
    Given the claims "05000001B" are due
    And Imaging accepts the marks of claims, and ignores them
    And the retention job has run
    And the retention job has run

  Scenario: The third run
    When the retention job runs
    Then it ends with exit code 5
    And the error has the code "mark-ignored"
    And OnBase archives "05000001B"
    And the status says "Imaging accepts its marks, but goes on listing its claims"
    And a monitor is told that the jobs are not healthy

  Scenario: It fails on every later run
    Given the retention job has run
    When the retention job runs
    Then the error has the code "mark-ignored"

  Scenario: Imaging is mended
    Given the retention job has run
    And Imaging heeds the marks of claims again
    When the retention job runs
    Then it ends with exit code 0
    And the status says "Nothing is stuck."
