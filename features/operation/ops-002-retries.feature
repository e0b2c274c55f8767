@OPS-002 @departure
Feature: A call is tried up to three times, where that is safe
  An OnBase call is repeated only if it provably never arrived. Imaging's listings and marks are safe to repeat.

  Background:
    Given 1 change is queued

  Scenario: OnBase is unavailable twice
    Given OnBase is unavailable for 2 calls
    When the keyword job runs
    Then the record is marked processed
    And the job waited 0.5, 1 seconds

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

  Scenario: A lost reply from OnBase is not retried
    Given OnBase's reply for "7000001A" is lost
    When the keyword job runs
    Then OnBase is called 1 time

  Scenario: Lost replies from Imaging are retried
    Given Imaging loses its reply to the first listing and to the first mark
    When the keyword job runs
    Then it ends with exit code 0
