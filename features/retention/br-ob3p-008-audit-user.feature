@BR-OB3P-008 @reconstructed
Feature: Marks carry a fixed audit user, whoever runs the job
  Imaging records each mark under the user in the setting retention.audit_user.

  Scenario: The mark is made under the user in the settings
    Given the claim "05000001B" is due
    And the audit user is "OB3P"
    When the retention job runs
    Then Imaging records the mark under the user "OB3P"
    And the history of claim "05000001B" says "as user OB3P"
