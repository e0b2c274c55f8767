@BR-OBKS-001
Feature: Updates are sent synchronously or asynchronously, as configured
  Only a synchronous update yields a document handle.

  Background:
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"

  Scenario: Synchronous mode
    Given the job is in synchronous mode
    When the keyword job runs
    Then OnBase is asked in synchronous mode
    And the log has the line "Update sent to OnBase - update doc handle: 5001"
    And the history of record 1 says "document handle 5001"

  Scenario: Asynchronous mode
    Given the job is in asynchronous mode
    When the keyword job runs
    Then OnBase is asked in asynchronous mode
    And the log has the line "Update sent to OnBase"
    And the history of record 1 does not say "document handle"
