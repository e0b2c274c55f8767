@BR-OB3P-006 @reconstructed
Feature: With nothing due, the run ends well
  The run says so in its log, and ends with exit code 0. It does not even read the batch size.

  Scenario: No claim is due
    Given nobody has set the batch size
    When the retention job runs
    Then it ends with exit code 0
    And the log has the line "No claims eligible for retention policy deletion."
    And nothing is archived
