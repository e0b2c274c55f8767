@DEP-011 @departure
Feature: A claim that closes after the date being run is never archived
  The legacy job only logged the close date, but such a claim's documents are still needed. Here its
  batch is not archived, and the run fails with the error code "claim-not-closed". Correct the claim
  in Imaging, and run the date again.

  If a date can be read in two ways, as 1/12/2025 can, the later reading counts. If a listing has
  one claim twice, its latest close date counts. A close date that is missing or unreadable stops
  nothing, though the run and the command check warn of an unreadable one.

  Background:
    Given today is 2025-03-03
    And the claim "05000001B" is due

  Scenario: A claim that closes in 2031 is listed in 2025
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
