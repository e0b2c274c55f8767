@AUD-004
Feature: Further cases of AUD-004
  The rule is stated in features/audit/aud-004-evidence.feature.

  Background:
    Given the custom queries are "CLAIMS|Claims Query"

  Scenario: Work that is stuck throughout a period is in its totals, though it has no event there
    Given it is 2025-02-27 09:00
    And these changes are queued:
      | id | doc type group | for claim |
      | 1  | LEGAL          | 7000001A  |
    And the claim "05000001B" is due
    And OnBase's reply for "05000001B" is lost
    And the keyword job has run
    And the retention job has run
    When the auditor exports March
    Then the export says "Records: 1 brought forward + 0 new = 0 sent + 0 skipped + 0 dismissed + 0 cleared + 0 withdrawn + 1 carried forward"
    And the export says "Batches: 1 brought forward + 0 new = 0 marked + 0 superseded + 0 withdrawn + 1 carried forward"

  Scenario: A record that was dismissed before the period, and marked inside it
    Given it is 2025-02-27 09:00
    And these changes are queued:
      | id | doc type group | for claim |
      | 1  | LEGAL          | 7000001A  |
    And the keyword job has run
    When an operator dismisses record 1, because "Legal files are not in OnBase"
    And it is 2025-03-02 09:00
    And the keyword job runs
    And the auditor samples 1 from March
    Then the export says "Records: 1 brought forward + 0 new = 0 sent + 0 skipped + 1 dismissed"
    And the export holds the whole histories of 1 record

  Scenario: The clock steps back over the end of a period
    Given it is 2025-04-01 00:05
    And 1 change is queued
    And OnBase refuses every call
    And the keyword job has run
    When the trouble is over
    And it is 2025-03-31 23:50
    And the keyword job runs
    And the auditor exports March
    Then the export says "Records: 0 brought forward + 0 new = 0 sent"
    When the auditor exports April
    Then the export says "Records: 0 brought forward + 1 new = 1 sent"

  Scenario: A sample for a test of controls
    Given 10 changes are queued
    And the keyword job has run
    When the auditor exports a sample of 4 with seed 7
    Then the export holds the whole histories of 4 records
    And the export says "Sampled records: 0 brought forward + 4 new = 4 sent"
    And the export says "Records: 0 brought forward + 10 new = 10 sent"
    And the same seed draws the same records again, and seed 8 draws others

  Scenario Outline: Only the job's log shows that a journal was made anew
    Given the keyword job has run
    When the auditor asks for <evidence> of the journal, with its log
    Then the log says "The given seal is number 1"
    Given the journal is replaced by a new one
    When the auditor asks for <evidence> of the journal
    Then the log says "No seal from the jobs' logs was given"
    When the auditor asks for <evidence> of the journal, with its log
    Then it ends with exit code 4

    Examples:
      | evidence  |
      | an export |
      | a report  |
