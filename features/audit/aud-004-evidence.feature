@AUD-004 @addition
Feature: An export is verified as it is made, and accounts for its period
  An export verifies the whole journal as it reads it, and writes nothing if that fails. Its
  roll-forward says that brought forward + new = closed + carried forward, so work that was stuck
  throughout the period is counted too. The two sides are counted apart, and a difference ends with
  exit code 4.

  - A record is new when Imaging lists or clears it, and again if it is listed after an ending,
    resent or repaired. Once marked, it closes as sent, skipped or dismissed. Otherwise it closes
    when Imaging clears or withdraws it.
  - A batch is new when it is planned, and again if it needs another mark. It closes as marked, as
    superseded if it was never archived, or as withdrawn if it was archived and is no longer listed.

  Filters narrow the roll-forward to the records and batches that they match at any time. An export
  by key has none. If a clock steps back, an event counts no earlier than the one before it in its
  own history.

  A sample is drawn from what was brought forward or new and, with --outcome, from the records whose
  calls had that finding in the period. It has whole histories, and a roll-forward of its own. The
  same seed draws the same sample.

  Background:
    Given the custom queries are "CLAIMS|Claims Query"

  Scenario: Every record is accounted for
    Given 10 changes are queued
    And these changes are queued:
      | id | doc type group | person | for claim |
      | 11 | CLAIMS         | 49999  | 7000011A  |
      | 12 | LEGAL          | 40017  | 7000012A  |
      | 13 | LEGAL          | 40018  | 7000013A  |
    And person "49999" does not exist
    And the keyword job has run and kept going
    And Imaging has deleted record 12
    And the keyword job has run
    When the auditor exports the journal
    Then the export says "0 brought forward + 13 new = 10 sent + 0 skipped + 0 dismissed + 1 cleared + 1 withdrawn + 1 carried forward"
    And the export says "Verification: passed as it was read"
    And the export carries the seal in the log

  Scenario: A journal that was altered gives no export
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
    And the keyword job has run
    And someone changes "7000001A" to "7000009A" in the journal's record of a call
    When the auditor asks for an export of the journal
    Then it ends with exit code 4
    And no file is written
