@AUD-003
Feature: Further cases of AUD-003
  The rule is stated in features/audit/aud-003-seals.feature.

  Background:
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
    And the keyword job has run

  Scenario: A newer seal does not stand in for an older one
    Given the journal is rewritten, and a later run adds its seal to the same log
    When the auditor verifies the journal against the whole log, "job.log"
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
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And the job crashes just after it calls OnBase for "7000001A"
    And the keyword job has run
    When the auditor verifies the journal
    Then it ends with exit code 0
    And the log says "8 events at the end still unsealed"
