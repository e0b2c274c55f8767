@BR-OBKS-011
Feature: Calls to OnBase are spaced out
  OnBase loses calls that come too fast. A pause of zero or less means none.
  The pause follows each update. An asynchronous update is not waited for, so its pause starts as it leaves.

  Scenario Outline: A pause of 30 milliseconds
    Given the job is in <mode> mode
    And the pause between calls is 30 milliseconds
    And 4 changes are queued
    When the keyword job runs
    Then each of the 4 calls starts at least 30 milliseconds after the previous <moment>

    Examples:
      | mode         | moment |
      | synchronous  | reply  |
      | asynchronous | call   |

  Scenario: A negative pause
    Given the pause between calls is -1 milliseconds
    And 2 changes are queued
    When the keyword job runs
    Then only records 1, 2 are marked
