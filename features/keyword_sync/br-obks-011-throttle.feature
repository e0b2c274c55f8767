@BR-OBKS-011
Feature: Calls to OnBase are spaced out
  OnBase loses calls that come too fast, so the job pauses between them for keywords.sleep_ms. A
  pause of zero or less means none.

  - In synchronous mode, calls go one at a time. The pause runs from one call's reply to the next
    call.
  - In asynchronous mode, the pause runs from the start of one call to the start of the next. Up to
    keywords.max_in_flight calls may overlap, if they are independent (OPS-003).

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

  Scenario: A negative pause is no error
    Given the pause between calls is -1 milliseconds
    And 2 changes are queued
    When the keyword job runs
    Then only records 1, 2 are marked
