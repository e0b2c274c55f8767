@BR-OB3P-005 @reconstructed
Feature: A batch is marked after it is archived, and before the next one is sent

  Scenario: Two batches
    Given 3 claims are due
    And the batch size is "2"
    When the retention job runs
    Then the order of work is "archive, mark, archive, mark"
    And the log has the line "THRDPARTY_RETENTION records marked as processed. ID List: 1, 2"
