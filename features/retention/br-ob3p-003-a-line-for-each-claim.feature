@BR-OB3P-003 @reconstructed
Feature: Each claim that is due is logged with its close date

  Scenario: One claim
    Given the claims "05000001B" are due
    When the retention job runs
    Then the log has the line "SAIF Claim Num: 05000001B - Close Date: 2019-03-01"
