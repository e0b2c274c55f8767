@DEP-011
Feature: Further cases of DEP-011
  The rule is stated in features/retention/dep-011-not-yet-closed.feature.

  Background:
    Given today is 2025-03-03
    And the claim "05000001B" is due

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
