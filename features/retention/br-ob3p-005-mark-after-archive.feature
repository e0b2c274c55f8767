@BR-OB3P-005 @reconstructed
Feature: A batch is marked after it is archived, and before the next one is sent
  The mark tells Imaging that the batch's retention ids are processed. If it fails, the batch stays
  archived, and the next run repeats only the mark (DEP-003).

  Scenario: Each of two batches is archived and then marked
    Given 3 claims are due
    And the batch size is "2"
    When the retention job runs
    Then the order of work is "archive, mark, archive, mark"
    And the log has the line "THRDPARTY_RETENTION records marked as processed. ID List: 1, 2"

  Scenario: A mark fails if Imaging's reply says no
    Given Imaging lists one claim, and answers its mark with {"Success": false}
    When the retention job runs
    Then it ends with exit code 5
    And the error says "Imaging said no to the mark"
    And a monitor is told that the jobs are not healthy
