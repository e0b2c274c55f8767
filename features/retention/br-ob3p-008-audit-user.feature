@BR-OB3P-008 @reconstructed
Feature: Marks carry a fixed audit user, whoever runs the job

  Scenario: The configured user
    Given 1 claim is due
    And the audit user is "OB3P"
    When the retention job runs
    Then Imaging records the mark under the user "OB3P"
    And the history of claim "05000001B" says "as user OB3P"
