@OPS-020
Feature: Further cases of OPS-020
  The rule is stated in features/operation/ops-020-read-back.feature.

  Background:
    Given the site reads OnBase back, 300 seconds after a call
    And document counting is on
    And these changes are queued:
      | id | claim    | from | to     |
      | 1  | 7000001A | Lee  | Okafor |

  Scenario: A newer call for the same documents takes its place
    Given OnBase loses the next call for "7000001A"
    And these changes are queued:
      | id | claim    | from   | to     |
      | 2  | 7000001A | Okafor | Nguyen |
    And the keyword job has run
    When OnBase is read back 5 minutes later
    Then it ends with exit code 0
    And the finding of record 1 is "Replaced"
    And the finding of record 2 is "Confirmed"

  Scenario: The first confirm goes back seven days
    Given the keyword job has run
    When OnBase is read back 8 days later
    Then it ends with exit code 0
    And OnBase was not read
