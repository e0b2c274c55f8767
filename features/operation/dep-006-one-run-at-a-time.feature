@DEP-006 @departure
Feature: Only one run of each job goes at a time
  Two legacy runs could overlap, and lose the order of updates. Here a second run of the same job
  ends with exit code 3 and does nothing. The two jobs do not wait for each other. A run that loses
  its lock stops.

  Scenario: A keyword run starts while another is in progress
    Given 1 change is queued
    And another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3
    And Imaging is not called

  Scenario: The two jobs do not wait for each other
    Given 1 claim is due
    And another keyword run is in progress
    When the retention job runs
    Then it ends with exit code 0
