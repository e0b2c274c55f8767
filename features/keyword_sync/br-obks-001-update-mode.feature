@BR-OBKS-001
Feature: Updates are sent synchronously or asynchronously, as configured
  A setting chooses the mode for every update of a run. Only a synchronous update yields a document
  handle, which the log and the history show. The result of an asynchronous update means nothing, so
  a result of 0 is no failure there. Its reply is still read for a fault (DEP-001).

  Background:
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"

  Scenario: In synchronous mode, OnBase returns a document handle
    Given OnBase numbers new documents from 5001
    And the job is in synchronous mode
    When the keyword job runs
    Then OnBase is asked in synchronous mode
    And the log has the line "Update sent to OnBase - update doc handle: 5001"
    And the history of record 1 says "document handle 5001"

  Scenario: In asynchronous mode, there is no document handle
    Given the job is in asynchronous mode
    When the keyword job runs
    Then OnBase is asked in asynchronous mode
    And the log has the line "Update sent to OnBase"
    And the history of record 1 does not say "document handle"
