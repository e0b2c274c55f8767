@DEP-011 @departure
Feature: A claim that closes after the date being run is never archived
  The legacy job only logged the close date. Such a claim fails its batch, as an unsafe number does.
  Where a date can be read in two ways, as 1/12/2025 can, the later reading counts. So does the
  latest date of a retention id that is listed twice.
  A close date that is missing or cannot be read stops nothing. One that cannot be read gets a warning.

  Background:
    Given today is 2025-03-03
    And the claims "05000001B" are due

  Scenario: A claim that closes in 2031
    Given claim "05000001B" closes on "2031-01-01"
    When the retention job runs
    Then it ends with exit code 5
    And the error has the code "claim-not-closed"
    And the error says "closes on 2031-01-01, which is after 2025-03-03"
    And nothing was sent or marked
    And the history of claim "05000001B" says "[DEP-011]"

  Scenario Outline: How the close date is read
    Given claim "05000001B" closes on "<close date>"
    When the retention job runs
    Then it ends with exit code <code>

    Examples:
      | close date           | code |
      | 2025-03-03           | 0    |
      | 2025-03-04           | 5    |
      | 9999-12-31           | 5    |
      | 3/1/2031 12:00:00 AM | 5    |
      | 31.12.2025           | 5    |
      | 1/2/2025             | 0    |
      | 1/12/2025            | 5    |
      | unknown              | 0    |
      | 2031-02-30           | 0    |

  Scenario: A close date that cannot be read
    Given claim "05000001B" closes on "01-MAR-2031"
    When the retention job runs
    Then it ends with exit code 0
    And there is a warning
    And the log says "close date of 1 claim cannot be read, such as "01-MAR-2031""

  Scenario: It is the date being run that counts, not today
    Given claim "05000001B" closes on "2024-06-01"
    When the program is started with "retention --date 2024-05-31"
    Then the error says "which is after 2024-05-31"

  Scenario: A claim that was reopened is listed twice
    Given the claims "05000001B, 05000002B, 05000001b" are due
    And claim "05000001b" closes on "2031-01-01"
    When the retention job runs and keeps going
    Then OnBase archives "05000002B"
