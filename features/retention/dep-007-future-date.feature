@DEP-007 @departure
Feature: A date in the future is refused
  The specification says nothing of future dates, but a mistyped year would delete documents early.
  So the run ends with exit code 1. A dry run may look ahead, since it sends nothing.

  Background:
    Given the claim "05000001B" is due

  Scenario: The year is mistyped
    When the program is started with "retention --date 2926-03-01"
    Then it ends with exit code 1
    And Imaging is not called

  Scenario: A dry run looks ahead
    When the program is started with "retention --date 2926-03-01 --dry-run"
    Then it ends with exit code 0
    And the log has the line "Batch 1 would archive 1 claim: 05000001B"
    And nothing is archived
