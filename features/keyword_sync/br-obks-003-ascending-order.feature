@BR-OBKS-003
Feature: Records are processed oldest first
  A record is one change in Imaging's queue. Records are taken in ascending order of id, so the
  newest value of a keyword is the last to reach OnBase. A site can let urgent keywords go first
  (OPS-016).

  Scenario Outline: Imaging lists three changes to one claim out of order
    Given document counting is on
    And the job is in <mode> mode
    And these changes are queued:
      | id  | claim    | keyword  | to     |
      | 100 | 7000001A | ADJUSTER | Patel  |
      | 9   | 7000001A | ADJUSTER | Lee    |
      | 20  | 7000001A | ADJUSTER | Okafor |
    When the keyword job runs
    Then OnBase is sent the values "LEE, OKAFOR, PATEL"
    And only records 9, 20, 100 are marked

    Examples:
      | mode         |
      | synchronous  |
      | asynchronous |
