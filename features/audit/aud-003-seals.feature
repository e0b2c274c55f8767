@AUD-003 @departure
Feature: Each run seals the journal, so that a later change shows
  Each run also prints its seal in its log, and the journal must have every seal that a log has. The
  one exception is a run that a restore lost: one that started after the last job that the restored
  journal knows, and before an operator adopted it. Its seal is listed as lost.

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

  Scenario: A restore has lost a run, and an operator has adopted the journal
    Given a restore has lost the next run
    And an operator adopts the journal, because "Restored from last night's backup"
    When the auditor verifies the journal against the whole log
    Then it ends with exit code 0
    And the log says "Lost in a restore: 1 given seal"

  Scenario: A restore that nobody has adopted
    Given a restore has lost the next run
    When the auditor verifies the journal against the whole log
    Then it ends with exit code 4

  Scenario: A crash is not tampering
    Given 3 changes are queued
    And the job crashes just after it calls OnBase for "7000001A"
    And the keyword job has run
    When the auditor verifies the journal
    Then it ends with exit code 0
    And the log says "8 events at the end still unsealed"
