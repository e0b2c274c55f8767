@BR-WIN-003
Feature: Invalid arguments end the run with exit code 1, before any work
  No run has begun at that point, so the journal holds nothing of it.

  Scenario Outline: A mistyped command line
    Given 1 change is queued
    When the program is started with "<arguments>"
    Then it ends with exit code 1
    And OnBase is not called
    And there is no journal

    Examples:
      | arguments             |
      |                       |
      | keyword               |
      | keywords --quickly    |
      | keywords --limit none |
      | keywords --limit 0    |
      | keywords --every soon |
