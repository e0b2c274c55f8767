@OPS-008 @departure
Feature: No call is made that the journal could not record

  Scenario: The disk fills up during the keyword job
    Given 3 changes are queued
    And the journal becomes unwritable during the call for "7000001A"
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And OnBase is called for "7000001A"
    And nothing is marked

  Scenario: The disk fills up during the retention job
    Given 2 claims are due
    And the batch size is "1"
    And the journal becomes unwritable during the call for "05000001B"
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B"
    And the log says "OnBase Document ID: 5001"
