@OPS-020 @departure
Feature: Each accepted call is read back from OnBase, once
  OnBase accepts a request, and its workflow applies it later or loses it. Confirm takes the newest
  accepted call for each keyword, custom query and key, from the waiting time to seven days old,
  and runs the same query. It changes nothing, and never holds up the keyword job.

  Background:
    Given the site reads OnBase back, 300 seconds after a call
    And these changes are queued:
      | id | claim    | from | to     |
      | 1  | 7000001A | Lee  | Okafor |
      | 2  | 7000002A | Lee  | Patel  |

  Scenario: Calls that were applied are confirmed, and not read again
    Given the keyword job has run
    When OnBase is read back 5 minutes later
    And OnBase is read back
    Then it ends with exit code 0
    And OnBase was read for "7000001A, 7000002A"
    And the history of record 1 says "OnBase applied the call: ADJUSTER of claim number 7000001A should be "OKAFOR". The query shows "OKAFOR" on documents 1, 2."
    And the licence has been given back

  Scenario: The workflow is given its time
    Given the keyword job has run
    When OnBase is read back 4 minutes later
    Then OnBase was not read
    When OnBase is read back 1 minutes later
    Then OnBase was read for "7000001A, 7000002A"

  Scenario: Calls over seven days old are left alone
    Given the keyword job has run
    When OnBase is read back 8 days later
    Then OnBase was not read

  Scenario: Only the newest call for the same documents is read
    Given OnBase loses the next call for "7000001A"
    And these changes are queued:
      | id | claim    | from   | to     |
      | 3  | 7000001A | Okafor | Nguyen |
    And the keyword job has run
    When OnBase is read back 5 minutes later
    Then it ends with exit code 0
    And OnBase was read for "7000002A, 7000001A"
    And record 1 has no finding

  Scenario: A lost call is read again, and reported once
    Given OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back 5 minutes later
    And OnBase is read back
    Then it ends with exit code 4
    And OnBase was read for "7000001A, 7000002A, 7000001A"
    And there is no warning
    And the findings of record 1 are "Lost"

  Scenario: Reading goes on beside the keyword job
    Given the keyword job has run
    And another keyword run is in progress
    When OnBase is read back 5 minutes later
    Then it ends with exit code 0
    And the findings of record 2 are "Confirmed"

  Scenario: A stop gives the licence back, and the next run reads the rest
    Given the keyword job has run
    And a stop is requested while "7000001A" is read
    When OnBase is read back 5 minutes later
    Then it ends with exit code 5
    And the licence has been given back
    When OnBase is read back
    Then OnBase was read for "7000001A, 7000002A"

  Scenario: A query that fails is no finding, and does not keep the others from being read
    Given the keyword job has run
    And OnBase fails to answer the query for "7000001A"
    When OnBase is read back 5 minutes later
    Then it ends with exit code 5
    And record 1 has no finding
    And the findings of record 2 are "Confirmed"
    When the trouble is over
    And OnBase is read back
    Then the findings of record 1 are "Confirmed"
    And OnBase was read for "7000002A, 7000001A"

  Scenario: An outage ends the reading, and loses nothing
    Given the keyword job has run
    And the Document API is down
    When OnBase is read back 5 minutes later
    Then it ends with exit code 5
    And the licence has been given back
    When the trouble is over
    And OnBase is read back
    Then OnBase was read for "7000001A, 7000002A"
