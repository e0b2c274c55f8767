@BR-OB3P-003 @reconstructed
Feature: Each claim that is due is logged with its close date
  The run writes one line for each claim in Imaging's listing, in the legacy job's words, before it
  sends anything.

  Scenario: One claim is due
    Given the claim "05000001B" is due
    And claim "05000001B" closes on "2019-03-01"
    When the retention job runs
    Then the log has the line "SAIF Claim Num: 05000001B - Close Date: 2019-03-01"
