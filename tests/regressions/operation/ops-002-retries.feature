@OPS-002
Feature: Further cases of OPS-002
  The rule is stated in features/operation/ops-002-retries.feature.

  Background:
    Given 1 change is queued

  Scenario: OnBase stays unavailable
    Given OnBase is unavailable for 3 calls
    When the keyword job runs
    Then it ends with exit code 5
    And the history of record 1 says "(not delivered)"

  Scenario: OnBase says how long to wait
    Given OnBase is unavailable once, and asks for 30 seconds
    When the keyword job runs
    Then the job waited 30 seconds

  Scenario: A wait of more than five minutes is left to the next run
    Given OnBase is unavailable once, and asks for 3600 seconds
    When the keyword job runs
    Then it ends with exit code 5
    And OnBase is not called

  Scenario: Lost replies from Imaging are retried
    Given Imaging loses its reply to the first listing and to the first mark
    When the keyword job runs
    Then it ends with exit code 0
