@AUD-003 @addition
Feature: Each run seals the journal, so that a later change shows
  A seal is a hash of everything before it. By itself, it shows that no sealed event was edited,
  removed, inserted or moved, unless the journal was then cut short or sealed again. So each run
  also prints its seal in its log, and the journal must have every seal that the auditor gives.
  After a crash, the last events stay unsealed until the next run.

  The option --log finds every seal in a text or JSON log, also in UTF-16 or compressed as .gz. A
  log with none is an error, and a line that was cut off is reported. The option --seal takes seals
  or pasted log lines, and refuses anything that is only nearly a seal.

  There are two exceptions. After a restore, a seal is listed as lost if an operator has adopted the
  journal (OPS-011) and all of this is true:

  - Its run started before the adoption, and after the last job that the restored journal knows. A
    job that was running during the backup counts too.
  - The journal does not end that run with another seal.
  - The journal has at least one of the other seals that were given.

  Nothing can tell a restore from a deliberate removal of the same runs, so ask for the reason
  behind each adoption.

  After a purge (OPS-030), a seal from before the cut is listed as purged. That shows only that the
  journal once had it. The older events that were kept are vouched for by the purge's own seal, or a
  later one.

  Background:
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
    And the keyword job has run

  Scenario: An untouched journal has the seal in its log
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
