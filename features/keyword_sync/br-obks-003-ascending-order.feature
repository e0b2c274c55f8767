@BR-OBKS-003
Feature: Records are processed oldest first
  So the newest value of a keyword is the last to reach OnBase.

  Scenario Outline: Imaging lists three changes to one claim out of order
    Given document counting is on
    And the job is in <mode> mode
    And these changes are queued:
      | id  | claim    | to     |
      | 100 | 7000001A | Patel  |
      | 9   | 7000001A | Lee    |
      | 20  | 7000001A | Okafor |
    When the keyword job runs
    Then OnBase is sent the values "LEE, OKAFOR, PATEL"
    And only records 9, 20, 100 are marked

    Examples:
      | mode         |
      | synchronous  |
      | asynchronous |
