@BR-WIN-005
Feature: Any other failure ends the run with exit code 5
  A failure that has no exit code of its own (BR-WIN-004) ends the run with exit code 5, and with an
  error that names its cause.

  Scenario: A failure that nobody foresaw
    Given 1 change is queued
    And the listing fails in a way that nobody foresaw, with a ZeroDivisionError
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "unexpected ZeroDivisionError"
    And the status says "failed with exit code 5"

  Scenario: A setting is missing
    Given 1 change is queued
    And nobody has set the pause between calls
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "keywords.sleep_ms"
    And Imaging is not called
