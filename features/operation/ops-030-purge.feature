@OPS-030 @addition
Feature: A purge removes old histories, and the journal still guards both jobs
  The journal holds names and claim numbers. The command purge verifies it, and removes the records,
  batches and runs that ended before a date at least a year back. That cannot be undone. It cuts at
  the last seal before the date, and keeps these older histories whole:

  - whatever is still open or has a problem, and every renumbering;
  - everything about a claim under a legal hold, including one that is only in the hold file so far;
  - the run of each kept event, the last 60 retention runs, each job's latest runs, and every
    adoption.

  So a batch that is kept for one held claim still names its other claims. A later purge removes
  what no longer has to stay. Afterwards:

  - A record whose id is no higher than a purged one is never sent, since it could overwrite a newer
    value. It fails until it is dismissed.
  - A purged retention id that Imaging lists again is neither archived nor marked. Its batch fails
    until Imaging marks the id, or gives the claim a new one.
  - Verification, histories, reports and exports state the purge, and old logs still verify
    (AUD-003). A report or export whose period begins before the cut is refused.
  - A new legal hold cannot tell whether its claim was sent for deletion before the cut.

  No other run can start during a purge. If it is killed, the journal is whole, and the same command
  completes it. It does not reach backups or logs.

  Background:
    Given it is three years ago
    And the claims "05000001B, 05000002B" are due
    And the retention job has run
    And these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
    And the keyword job has run
    And three years have passed

  Scenario: Old histories go, and the old logs can still be checked
    When the operator purges what ended more than two years ago
    Then the journal holds nothing about "7000001A, 7000002A, 05000001B, 05000002B"
    When the auditor verifies the journal against the seal in the log
    Then it ends with exit code 0
    And the log says "The journal was purged"

  Scenario: Everything about a claim under a legal hold stays
    Given a legal hold on "7000001A", because "Matter 12"
    When the operator purges what ended more than two years ago
    Then the history of claim "7000001A" says "OKAFOR"
    And the journal holds nothing about "7000002A"
