@OPS-020 @departure
Feature: An accepted call stays open until the documents prove it
  OnBase accepts a request, and its workflow applies it later or loses it. After a waiting time,
  confirm runs the call's own query and looks at the documents. The call stays open, and every
  confirm reads it again, until the documents show its value, a newer call for the same documents
  is accepted, or an operator waives it. Age never closes it.

  This covers the calls from seven days before a site's first confirm. Older calls count as not
  read back, and are no problem.

  Background:
    Given the site reads OnBase back, 300 seconds after a call
    And document counting is on
    And these changes are queued:
      | id | claim    | from | to     |
      | 1  | 7000001A | Lee  | Okafor |

  Scenario: A call is read once the workflow has had its time, and a confirmed one is not read again
    Given the keyword job has run
    When OnBase is read back 4 minutes later
    Then OnBase was not read
    When OnBase is read back 1 minutes later
    And OnBase is read back
    Then OnBase was read for "7000001A"
    And the findings of record 1 are "Confirmed"

  Scenario: A call that could not be read stays open, however old it gets
    Given the keyword job has run
    And the account sees no documents of "7000001A"
    When OnBase is read back 5 minutes later
    Then it ends with exit code 5
    And a monitor is told that the jobs are not healthy
    When the account sees all documents again
    And OnBase is read back 30 days later
    Then the findings of record 1 are "Unknown, Confirmed"

  Scenario: A newer call for the same documents takes its place
    Given OnBase loses the next call for "7000001A"
    And these changes are queued:
      | id | claim    | from   | to     |
      | 2  | 7000001A | Okafor | Nguyen |
    And the keyword job has run
    When OnBase is read back 5 minutes later
    Then it ends with exit code 0
    And the findings of record 1 are "Replaced"
    And the findings of record 2 are "Confirmed"

  Scenario: The first confirm goes back seven days
    Given the keyword job has run
    When OnBase is read back 8 days later
    Then it ends with exit code 0
    And OnBase was not read
