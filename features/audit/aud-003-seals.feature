@AUD-003 @departure
Feature: Each run seals the journal, so that a later change shows

  Background:
    Given 2 changes are queued
    And the keyword job has run

  Scenario: An untouched journal
    When the auditor verifies the journal against the seal in the log
    Then it ends with exit code 0

  Scenario: An event is edited
    Given someone changes "OKAFOR" to "MALLORY" in the journal's record of a call
    When the auditor verifies the journal
    Then it ends with exit code 4
    And the error says "Seal 1"

  Scenario: The journal is replaced by another, properly sealed
    Given the journal is replaced by a new one
    When the auditor verifies the journal against the seal in the log
    Then it ends with exit code 4

  Scenario: A newer seal does not stand in for an older one
    Given the journal is rewritten, and a later run adds its seal to the same log
    When the auditor verifies the journal against the whole log
    Then it ends with exit code 4
    And the error says "job.log, line"

  Scenario: A crash is not tampering
    Given 3 changes are queued
    And the job crashes just after it calls OnBase for "7000001A"
    And the keyword job has run
    When the auditor verifies the journal
    Then it ends with exit code 0
    And the log says "8 events at the end still unsealed"
