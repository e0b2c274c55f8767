@DEP-006
Feature: Further cases of DEP-006
  The rule is stated in features/operation/dep-006-one-run-at-a-time.feature.

  Scenario: A retention run starts while another is in progress
    Given another retention run is in progress
    When the retention job runs
    Then it ends with exit code 3
    And Imaging is not called

  Scenario: A run that loses its lock stops
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And the lock is lost during the call for "7000001A"
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And the error says "lost its lock"
    And OnBase is called for "7000001A"
