@DEP-007 @departure
Feature: A date in the future is refused
  A mistyped year would delete documents early. A dry run may look ahead.

  Background:
    Given 1 claim is due

  Scenario: A mistyped year
    When the program is started with "retention --date 2926-03-01"
    Then it ends with exit code 1
    And Imaging is not called

  Scenario: A look ahead
    When the program is started with "retention --date 2926-03-01 --dry-run"
    Then it ends with exit code 0
    And the log has the line "Batch 1 would archive 1 claim: 05000001B"
    And nothing is archived
