@BR-OB3P-005 @reconstructed
Feature: A batch is marked after it is archived, and before the next one is sent

  Scenario: Two batches
    Given 3 claims are due
    And the batch size is "2"
    When the retention job runs
    Then the order of work is "archive, mark, archive, mark"
    And the log has the line "THRDPARTY_RETENTION records marked as processed. ID List: 1, 2"

  Scenario: Imaging takes the mark, and answers no
    Given Imaging lists one claim, and answers its mark with {"Success": false}
    When the retention job runs
    Then it ends with exit code 5
    And the error says "Imaging said no to the mark"
    And a monitor is told that the jobs are not healthy
